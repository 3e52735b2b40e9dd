#pragma once

#include <cstdint>
#include <deque>
#include <utility>

#include "host/window/tick.hpp"

namespace cbmon::auto_pairs {

/// Says which nodes have a pane that leaves a window in time, so that the others need no visit.
class WakeQueue {
 public:
  explicit WakeQueue(Time window) : window_(window) {}

  void add(Time at, std::uint32_t node) { queue_.emplace_back(after(at, window_), node); }

  template <class Wake>
  void take_due(Time at, Wake wake) {
    for (; next_due() <= at; queue_.pop_front()) wake(queue_.front().second);
  }

  [[nodiscard]] Time next_due() const { return queue_.empty() ? never : queue_.front().first; }

 private:
  Time window_;
  std::deque<std::pair<Time, std::uint32_t>> queue_;
};

}  // namespace cbmon::auto_pairs
