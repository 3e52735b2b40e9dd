#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cbmon {

/// Evenly spaced items of a sequence of unknown length, with its first and its last.
template <class Item>
class EvenSample {
 public:
  /// It holds at most `most`, an even number, and the last.
  explicit EvenSample(std::size_t most) : most_(most) {}

  void add(const Item& item) {
    if (last_is_extra_) items_.pop_back();
    if (count_ == most_ * stride_) halve();
    last_is_extra_ = count_++ % stride_ != 0;
    items_.push_back(item);
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  /// One item in this many is held.
  [[nodiscard]] std::uint64_t stride() const { return stride_; }

 private:
  void halve() {
    for (std::size_t i = 1; i < most_ / 2; ++i) items_[i] = items_[2 * i];
    items_.resize(most_ / 2);
    stride_ *= 2;
  }

  std::size_t most_;
  std::vector<Item> items_;
  std::uint64_t count_ = 0;
  std::uint64_t stride_ = 1;
  bool last_is_extra_ = false;
};

}  // namespace cbmon
