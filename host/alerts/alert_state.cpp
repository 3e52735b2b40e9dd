#include "host/alerts/alert_state.hpp"

namespace cbmon {

AlertState::Step AlertState::advance(const Rule& rule, bool holds, std::int64_t at) {
  if (firing()) {
    if (holds) {
      enter(Phase::firing, never);
    } else if (phase_ == Phase::firing) {
      enter(Phase::fading, after(at, rule.keep_firing_for));
    }
  } else if (!holds) {
    enter(Phase::idle, never);
  } else if (phase_ == Phase::idle) {
    since_ = at;
    enter(Phase::pending, after(at, rule.pending_for));
  }

  if (deadline_ > at) return Step::none;
  const bool fires = phase_ == Phase::pending;
  enter(fires ? Phase::firing : Phase::idle, never);
  return fires ? Step::fired : Step::resolved;
}

void AlertState::resume(const Rule& rule, const AlertState& saved, std::int64_t at) {
  if (phase_ == saved.phase_) {
    *this = saved;
  } else if (phase_ == Phase::pending) {
    since_ = at;
    deadline_ = after(at, rule.pending_for);
  } else if (phase_ == Phase::fading) {
    deadline_ = after(at, rule.keep_firing_for);
  }
}

}  // namespace cbmon
