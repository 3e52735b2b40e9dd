#include "host/window/record_window.hpp"

#include <algorithm>

namespace cbmon {

void RecordWindow::advance(const Tick& tick, const Records& records) {
  queues_.resize(tick.nodes);
  expired_.clear();
  added_ = &survivors(tick.at, records);
  for (std::size_t record = 0; record < added_->size(); ++record) {
    const std::uint32_t node = added_->node[record];
    Queue& queue = queues_[node];
    if (queue.size() == length_) pop(queue);
    queue.records.append(*added_, record, record + 1);
    schedule(node);
  }
  displaced_ = expired_.size();
  age(tick.at);
}

const Records& RecordWindow::survivors(Time at, const Records& records) {
  if (records.size() <= length_ && !max_age_) return records;
  for (const std::uint32_t node : records.node) ++queues_[node].arriving;
  survivors_.clear();
  for (std::size_t record = 0; record < records.size(); ++record) {
    const std::size_t from_here_on = queues_[records.node[record]].arriving--;
    if (from_here_on <= length_ && too_old_at(records.time[record]) > at) {
      survivors_.append(records, record, record + 1);
    }
  }
  return survivors_;
}

void RecordWindow::pop(Queue& queue) {
  expired_.append(queue.records, queue.head, queue.head + 1);
  ++queue.head;
  if (queue.head < std::max<std::size_t>(queue.size(), 8)) return;
  // Half of the queue is spent, so moving the rest costs no more than one copy a record.
  spare_.clear();
  spare_.append(queue.records, queue.head, queue.records.size());
  queue.records = spare_;
  queue.head = 0;
}

void RecordWindow::age(Time at) {
  while (next_event() <= at) {
    const std::uint32_t node = ageing_.top().second;
    ageing_.pop();
    Queue& queue = queues_[node];
    while (queue.size() != 0 && too_old_at(queue.records.time[queue.head]) <= at) pop(queue);
    queue.ageing = false;
    schedule(node);
  }
}

void RecordWindow::schedule(std::uint32_t node) {
  Queue& queue = queues_[node];
  if (!max_age_ || queue.ageing || queue.size() == 0) return;
  ageing_.emplace(too_old_at(queue.records.time[queue.head]), node);
  queue.ageing = true;
}

}  // namespace cbmon
