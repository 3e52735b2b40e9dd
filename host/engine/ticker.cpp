#include "host/engine/ticker.hpp"

#include <algorithm>
#include <stdexcept>

namespace cbmon {

Ticker::Ticker(Extent every, std::uint32_t deal_nodes, Listener& listener)
    : every_(every), dealer_(deal_nodes), listener_(listener), batch_(batches_.take()) {
  tick_.nodes = deal_nodes;
}

void Ticker::push(const Records& records) {
  if (every_.in_records()) {
    push_by_count(records);
  } else {
    push_by_time(records);
  }
}

void Ticker::finish() {
  if (!batch_->empty()) run();
}

void Ticker::begin(Time origin, Time first, std::uint32_t nodes) {
  begun_ = true;
  tick_.origin = origin;
  tick_.at = first;
  tick_.nodes = std::max(tick_.nodes, nodes);
}

void Ticker::run_until(Time last) {
  if (begun_) move_to(tick_after(last));
}

void Ticker::push_by_count(const Records& records) {
  const auto length = static_cast<std::size_t>(every_.length);
  for (std::size_t first = 0; first < records.size();) {
    const std::size_t count = std::min(records.size() - first, length - batch_->size());
    take(records, first, first + count);
    first += count;
    tick_.at = static_cast<std::int64_t>(records_);
    if (batch_->size() == length) run();
  }
}

void Ticker::push_by_time(const Records& records) {
  const std::vector<Time>& times = records.time;
  for (std::size_t first = 0; first < records.size();) {
    if (!begun_) {
      const Time at = tick_after(times[first]);
      begin(at - every_.length, at, 0);
    } else if (times[first] >= tick_.at) {
      move_to(tick_after(times[first]));
    }
    const Time start = tick_.at - every_.length;
    std::size_t last = first;
    while (last < times.size() && times[last] >= start && times[last] < tick_.at) ++last;
    if (last == first) throw std::invalid_argument("records must be pushed in time order");
    take(records, first, last);
    first = last;
  }
}

void Ticker::take(const Records& records, std::size_t first, std::size_t last) {
  const std::size_t start = batch_->size();
  batch_->append(records, first, last);
  records_ += last - first;
  tick_.nodes = std::max(tick_.nodes, dealer_.assign(std::span(batch_->node).subspan(start)));
}

void Ticker::run() {
  tick_.records = batch_;
  listener_.run(tick_);
  tick_.records = nullptr;
  batch_ = nullptr;
  batch_ = batches_.take();
  ++ticks_;
  node_ticks_ += tick_.nodes;
}

void Ticker::move_to(Time at) {
  while (tick_.at < at) {
    run();
    const Time following = tick_.at + every_.length;
    Time next = following;
    if (following < at) {
      const Time event = listener_.next_event();
      next = event >= at ? at : std::max(following, tick_after(event - 1));
    }
    const std::uint64_t skipped = (static_cast<std::uint64_t>(next) - following) / every_.length;
    ticks_ += skipped;
    node_ticks_ += skipped * tick_.nodes;
    tick_.at = next;
  }
}

Time Ticker::tick_after(Time time) const {
  const Time periods = time / every_.length - (time % every_.length < 0 ? 1 : 0);
  Time start = 0;
  if (__builtin_mul_overflow(periods, every_.length, &start) || after(start, every_.length) == never) {
    throw std::overflow_error("a record's tick falls outside the years 1678 to 2261");
  }
  return start + every_.length;
}

}  // namespace cbmon
