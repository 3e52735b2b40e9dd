#pragma once

#include <map>

#include "host/window/tick.hpp"

namespace cbmon {

/// Takes records in any order, and gives them out tick by tick.
class TickQueue {
 public:
  explicit TickQueue(Time every) : every_(every) {}

  void add(const Records& records) { add(records, 0, records.size()); }
  /// Only the records [begin, end).
  void add(const Records& records, std::size_t begin, std::size_t end);
  /// The records of the first tick, in time order. Equal times keep the order in which they came.
  Records pop();

  /// `never` if it is empty.
  [[nodiscard]] Time first_tick() const { return ticks_.empty() ? never : ticks_.begin()->first; }
  [[nodiscard]] bool has_until(Time last) const { return !ticks_.empty() && first_tick() <= last; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  Time every_;
  std::map<Time, Records> ticks_;
  std::size_t size_ = 0;
};

}  // namespace cbmon
