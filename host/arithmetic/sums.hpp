#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "host/arithmetic/fraction.hpp"
#include "host/arithmetic/interval.hpp"
#include "kernels/numeric/exact_sum.hpp"

namespace cbmon {

/// A vector of exact sums, at first all 0. It holds only the limbs that its readings have reached, which
/// for most data is one.
class Sums {
 public:
  Sums() = default;
  explicit Sums(std::size_t size) : size_(size) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Places limbs() const { return limbs_; }
  /// The `size()` amounts of one limb in use. Planes follow each other in memory, the lowest first.
  [[nodiscard]] Limb* plane(int limb) { return amounts_.data() + (limb - limbs_.low) * size_; }
  [[nodiscard]] const Limb* plane(int limb) const { return amounts_.data() + (limb - limbs_.low) * size_; }

  /// Makes room for these limbs too.
  void widen(Places limbs);
  /// Takes these planes, less the outer ones that hold only zeros.
  void assign(Places limbs, std::span<const Limb> planes);
  /// Drops the outer limbs that hold only zeros.
  void trim();
  /// Sets every sum to 0.
  void clear();
  /// Of vectors of the same size.
  Sums& operator+=(const Sums& other);
  Sums& operator-=(const Sums& other);

  [[nodiscard]] Rounded rounded(std::size_t index) const {
    return round_sum(limbs_, [&](int i) { return amounts_[i * size_ + index]; });
  }
  [[nodiscard]] Interval interval(std::size_t index) const;
  [[nodiscard]] Fraction fraction(std::size_t index) const;

 private:
  std::size_t size_ = 0;
  Places limbs_;
  std::vector<Limb> amounts_;
};

}  // namespace cbmon
