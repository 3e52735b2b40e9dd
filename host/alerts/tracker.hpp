#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "host/alerts/alert_state.hpp"

namespace cbmon {

/// The states of a fixed list of conditions, and their running timers.
class Tracker {
 public:
  explicit Tracker(std::size_t conditions) : states_(conditions) {}

  [[nodiscard]] const AlertState& operator[](std::uint32_t condition) const { return states_[condition]; }

  AlertState::Step advance(std::uint32_t condition, const Rule& rule, bool holds, std::int64_t at);

  [[nodiscard]] Time next_deadline() const { return timers_.empty() ? never : timers_.begin()->first; }
  /// Appends the conditions whose timers have run out, which must be decided at this tick.
  void append_due(std::int64_t at, std::vector<std::uint32_t>& conditions) const;

 private:
  std::vector<AlertState> states_;
  std::set<std::pair<Time, std::uint32_t>> timers_;
};

}  // namespace cbmon
