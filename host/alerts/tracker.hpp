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

  /// Until `end_replay`, the states only follow. `saved(condition)` is a condition's saved state.
  template <class Saved>
  void start_replay(Saved saved) {
    replaying_ = true;
    for (std::uint32_t condition = 0; condition < states_.size(); ++condition) {
      states_[condition] = saved(condition).at_replay_start();
      if (!states_[condition].idle()) active_.insert(condition);
    }
  }
  /// Starts the timers that the states have been given since.
  void end_replay();

  /// Calls `visitor(condition, state)` for those that are not idle. Only a replay may change them so.
  template <class Visitor>
  void visit(Visitor visitor) {
    for (const std::uint32_t condition : active_) {
      if (!states_[condition].idle()) visitor(condition, states_[condition]);
    }
  }

 private:
  bool replaying_ = false;
  std::vector<AlertState> states_;
  std::set<std::uint32_t> active_;  ///< has all that are not idle
  std::set<std::pair<Time, std::uint32_t>> timers_;
};

}  // namespace cbmon
