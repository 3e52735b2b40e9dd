#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "host/delivery/board.hpp"

namespace cbmon {

/// One series for Prometheus. It is a counter if its name ends in "_total", and otherwise a gauge.
struct Metric {
  std::string name;
  std::string help;
  double value = 0;
  std::string site;  ///< if not empty, a label. The series of one name must be adjacent.
};

/// Serves /metrics, /healthz and /alerts from threads of its own.
class StatusServer {
 public:
  /// `address` is "PORT", ":PORT" or "HOST:PORT", on loopback unless it names a host; port 0 takes a free
  /// one. `board` must outlive the server. Throws UsageError if it cannot listen there.
  StatusServer(const std::string& address, Board& board);
  ~StatusServer();
  StatusServer(const StatusServer&) = delete;
  StatusServer& operator=(const StatusServer&) = delete;

  /// Also the sign of life on which /healthz rests.
  void publish(std::vector<Metric> metrics);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace cbmon
