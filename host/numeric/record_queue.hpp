#pragma once

#include <algorithm>
#include <cstddef>

#include "host/core/records.hpp"

namespace cbmon::numeric {

/// Records that leave in the order in which they came. They are those of `records()` from `first()` on.
class RecordQueue {
 public:
  [[nodiscard]] const Records& records() const { return records_; }
  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t size() const { return records_.size() - first_; }

  void push(const Records& from, std::size_t first, std::size_t last) { records_.append(from, first, last); }

  /// Drops the oldest ones.
  void pop(std::size_t count) {
    first_ += count;
    if (size() == 0) {
      records_.clear();
    } else if (first_ >= std::max<std::size_t>(size(), 64)) {
      Records rest;
      rest.append(records_, first_, records_.size());
      records_ = std::move(rest);
    } else {
      return;
    }
    first_ = 0;
  }

 private:
  Records records_;
  std::size_t first_ = 0;
};

}  // namespace cbmon::numeric
