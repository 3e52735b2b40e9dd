#pragma once

#include <functional>
#include <memory>

#include "host/alerts/alert.hpp"
#include "host/core/records.hpp"
#include "host/engine/options.hpp"
#include "host/engine/stats.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// Virtual nodes and their coordinator in one process. Not thread-safe; it runs its own parallel work
/// on the caller's oneTBB arena.
class Monitor {
 public:
  /// Receives the changes in output order. An alert's strings are valid during the call.
  using AlertSink = std::function<void(const Alert&)>;

  /// `rules` must outlive the monitor. Throws std::runtime_error if the back end cannot be used.
  Monitor(const RuleSet& rules, const MonitorOptions& options, AlertSink sink);
  ~Monitor();
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;

  /// Takes the next records, in time order, and decides every tick that they complete.
  void push(const Records& records);
  /// Decides the last tick.
  void finish();

  [[nodiscard]] MonitorStats stats() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace cbmon
