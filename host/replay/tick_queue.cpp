#include "host/replay/tick_queue.hpp"

#include <algorithm>
#include <numeric>

#include "host/replay/ticks.hpp"

namespace cbmon {
namespace {

void sort_by_time(Records& records) {
  if (std::ranges::is_sorted(records.time)) return;
  std::vector<std::size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::size_t record) { return records.time[record]; });
  Records sorted;
  for (const std::size_t record : order) sorted.append(records, record, record + 1);
  records = std::move(sorted);
}

}  // namespace

void TickQueue::add(const Records& records, std::size_t begin, std::size_t end) {
  const std::vector<Time>& times = records.time;
  for (std::size_t first = begin, last = begin; first < end; first = last) {
    const Time tick = tick_of(times[first], every_);
    const Time start = tick - every_;
    last = first + 1;
    while (last < end && times[last] >= start && times[last] < tick) ++last;
    ticks_[tick].append(records, first, last);
  }
  size_ += end - begin;
}

Records TickQueue::pop() {
  Records records = std::move(ticks_.extract(ticks_.begin()).mapped());
  size_ -= records.size();
  sort_by_time(records);
  return records;
}

}  // namespace cbmon
