#include "host/live/front.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "host/core/clock.hpp"
#include "host/output/wording.hpp"
#include "host/window/tick.hpp"

namespace cbmon {
namespace {

bool leaps_past_clock(const Front& front, Time now) {
  return front.latest != long_ago && front.latest <= now + one_hour &&
         front.earliest_of_streak > now + one_hour;
}

void believe(Front& front, Time time, Time trusted_step) {
  front.streak = 0;
  front.latest = std::max(front.latest, time);
  while (!front.ahead.empty() && front.ahead.front() <= after(front.latest, trusted_step)) {
    front.latest = std::max(front.latest, front.ahead.front());
    std::ranges::pop_heap(front.ahead, std::greater{});
    front.ahead.pop_back();
  }
}

}  // namespace

Time trusted_step(const RuleSet& rules, Time lateness) {
  constexpr int ticks = 5;
  Time step = lateness;
  for (int tick = 0; tick < ticks; ++tick) step = after(step, rules.every.length);
  return step;
}

std::string too_late(Time closed, std::string_view option) {
  return fmt::format("too late: the ticks up to {} have closed; see {}", format_time(closed), option);
}

bool advance(Front& front, Time time, Time trusted_step, Time now) {
  if (time > after(front.latest, trusted_step)) {
    front.earliest_of_streak = front.streak++ == 0 ? time : std::min(front.earliest_of_streak, time);
    if (front.streak >= (leaps_past_clock(front, now) ? 1000U : 2U))
      believe(front, front.earliest_of_streak, trusted_step);
  }
  if (time <= after(front.latest, trusted_step)) {
    believe(front, time, trusted_step);
    return true;
  }
  if (front.streak == 0) {  // it bore out the record before it, and is itself a leap from there
    front.streak = 1;
    front.earliest_of_streak = time;
  }
  if (front.ahead.size() >= max_records_ahead) return false;
  front.ahead.push_back(time);
  std::ranges::push_heap(front.ahead, std::greater{});
  return true;
}

Time final_time(const Front& front, Time now) {
  return front.streak != 0 && !leaps_past_clock(front, now) ? front.earliest_of_streak : front.latest;
}

}  // namespace cbmon
