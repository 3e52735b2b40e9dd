#include "host/live/front.hpp"

#include <algorithm>
#include <functional>

#include "host/window/tick.hpp"

namespace cbmon {
namespace {

bool leaps_past_clock(const Front& front, Time now) {
  constexpr Time hour = 3'600'000'000'000;
  return front.latest != long_ago && front.latest <= now + hour && front.earliest_of_streak > now + hour;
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
