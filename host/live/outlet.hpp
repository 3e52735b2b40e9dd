#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/delivery/alertmanager.hpp"
#include "host/delivery/status_server.hpp"
#include "host/live/announcer.hpp"
#include "host/live/live.hpp"

namespace cbmon {

/// A series whose name starts with `cbmon_`.
template <class Number>
Metric metric(const char* name, const char* help, Number value) {
  return {std::string("cbmon_") + name, help, static_cast<double>(value), {}};
}

/// Of the records that a process has read.
[[nodiscard]] std::vector<Metric> input_metrics(const ReadSummary& summary);

/// Where alerts and metrics go: standard output, Alertmanager and the status server.
class Outlet {
 public:
  /// Throws UsageError for a bad URL.
  explicit Outlet(const LiveOptions& live);
  /// Opens the port, if the options name one. Throws UsageError if it cannot.
  void listen();

  /// Makes a new announcer, and forgets whatever has not been flushed. With `write_ahead`, output is part of
  /// its state until it has been written.
  void start(Announcements saved, bool write_ahead);
  [[nodiscard]] Announcer& announcer() const { return *announcer_; }
  /// Writes and sends the alerts so far.
  void flush();

  [[nodiscard]] bool listens() const { return server_.has_value(); }
  /// Serves `metrics`, and those that any decider of alerts has. Times that are not known are `long_ago`.
  void publish(std::vector<Metric> metrics, const EngineStats& stats, Time last_tick, Time last_save);

 private:
  const LiveOptions& live_;
  Board board_;
  std::optional<StatusServer> server_;
  std::optional<AlertmanagerClient> alertmanager_;
  std::unique_ptr<Announcer> announcer_;
};

}  // namespace cbmon
