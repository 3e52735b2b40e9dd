#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "host/delivery/board.hpp"

namespace cbmon {

/// Keeps an Alertmanager told of a board's alerts, from a thread of its own. It sends their present state
/// and not a queue of changes, so an outage costs no memory.
class AlertmanagerClient {
 public:
  /// For how long a resolved alert is repeated, and a firing one outlives the last word of it.
  static constexpr Time patience = 5 * one_minute;

  /// `board` must outlive the client. Throws UsageError for a bad URL.
  AlertmanagerClient(const std::string& url, Board& board);
  /// Makes a last attempt, of a few seconds at most, to send what is new.
  ~AlertmanagerClient();
  AlertmanagerClient(const AlertmanagerClient&) = delete;
  AlertmanagerClient& operator=(const AlertmanagerClient&) = delete;

  /// Says that the board has changed. It never waits for the network.
  void wake();
  /// Requests that have failed.
  [[nodiscard]] std::uint64_t failures() const;

 private:
  class Sender;
  std::unique_ptr<Sender> sender_;
};

}  // namespace cbmon
