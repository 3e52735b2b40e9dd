#include "host/alerts/tracker.hpp"

namespace cbmon {

AlertState::Step Tracker::advance(std::uint32_t condition, const Rule& rule, bool holds, std::int64_t at) {
  AlertState& state = states_[condition];
  if (replaying_) {
    state.follow(holds);
    return AlertState::Step::none;
  }
  const Time before = state.deadline();
  const AlertState::Step step = state.advance(rule, holds, at);
  if (state.deadline() != before) {
    timers_.erase({before, condition});
    if (state.deadline() != never) timers_.emplace(state.deadline(), condition);
  }
  return step;
}

void Tracker::end_replay() {
  replaying_ = false;
  visit([&](std::uint32_t condition, const AlertState& state) {
    if (state.deadline() != never) timers_.emplace(state.deadline(), condition);
  });
}

void Tracker::append_due(std::int64_t at, std::vector<std::uint32_t>& conditions) const {
  for (const auto& [deadline, condition] : timers_) {
    if (deadline > at) break;
    conditions.push_back(condition);
  }
}

}  // namespace cbmon
