#pragma once

#include "host/core/clock.hpp"
#include "host/state/snapshot.hpp"
#include "host/window/tick.hpp"

namespace cbmon {

/// `time - duration`, or `long_ago` if that is before the start of time.
constexpr Time before(Time time, Time duration) {
  Time difference = 0;
  return __builtin_sub_overflow(time, duration, &difference) ? long_ago : difference;
}

/// The last tick that is not after `time`.
constexpr Time tick_at_or_before(Time time, Time every) {
  const Time rest = time % every;
  return before(time, rest < 0 ? rest + every : rest);
}

/// The tick that first sees a record of this time.
constexpr Time tick_of(Time time, Time every) { return after(tick_at_or_before(time, every), every); }

/// The first tick that is not before `time`.
constexpr Time tick_from(Time time, Time every) {
  return time == never || time == long_ago ? time : tick_of(time - 1, every);
}

}  // namespace cbmon
