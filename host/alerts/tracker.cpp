#include "host/alerts/tracker.hpp"

namespace cbmon {

AlertState::Step Tracker::advance(std::uint32_t condition, const Rule& rule, bool holds, std::int64_t at) {
  AlertState& state = states_[condition];
  const AlertState before = state;
  AlertState::Step step = AlertState::Step::none;
  if (replaying_) {
    state.follow(holds);
  } else {
    step = state.advance(rule, holds, at);
  }
  if (state.deadline() != before.deadline()) {
    timers_.erase({before.deadline(), condition});
    if (state.deadline() != never) timers_.emplace(state.deadline(), condition);
  }
  if (before.idle() && !state.idle()) active_.insert(condition);
  if (!before.idle() && state.idle()) active_.erase(condition);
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
