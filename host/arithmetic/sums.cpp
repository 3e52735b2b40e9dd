#include "host/arithmetic/sums.hpp"

#include <algorithm>

namespace cbmon {

void Sums::widen(Places limbs) {
  const Places wider = hull(limbs_, limbs);
  if (wider == limbs_) return;
  if (limbs_.count != 0) amounts_.insert(amounts_.begin(), (limbs_.low - wider.low) * size_, 0);
  amounts_.resize(wider.count * size_);
  limbs_ = wider;
}

void Sums::assign(Places limbs, std::span<const Limb> planes) {
  const auto empty = [](std::span<const Limb> plane) {
    return std::ranges::all_of(plane, [](Limb amount) { return amount == 0; });
  };
  for (; limbs.count != 0 && empty(planes.last(size_)); --limbs.count)
    planes = planes.first(planes.size() - size_);
  for (; limbs.count != 0 && empty(planes.first(size_)); --limbs.count, ++limbs.low)
    planes = planes.subspan(size_);
  limbs_ = limbs.count != 0 ? limbs : Places();
  amounts_.assign(planes.begin(), planes.end());
}

void Sums::trim() {
  if (limbs_.count == 1 && std::ranges::any_of(amounts_, [](Limb amount) { return amount != 0; })) return;
  assign(limbs_, std::vector(amounts_));
}

void Sums::clear() {
  amounts_.clear();
  limbs_ = {};
}

Sums& Sums::operator+=(const Sums& other) {
  if (other.amounts_.empty()) return *this;
  widen(other.limbs_);
  Limb* first = plane(other.limbs_.low);
  std::transform(first, first + other.amounts_.size(), other.amounts_.data(), first, std::plus());
  return *this;
}

Sums& Sums::operator-=(const Sums& other) {
  if (other.amounts_.empty()) return *this;
  widen(other.limbs_);
  Limb* first = plane(other.limbs_.low);
  std::transform(first, first + other.amounts_.size(), other.amounts_.data(), first, std::minus());
  return *this;
}

Interval Sums::interval(std::size_t index) const {
  const Rounded sum = rounded(index);
  const double error = sum.size * 0x1p-45;
  return {sum.value - error, sum.value + error};
}

Fraction Sums::fraction(std::size_t index) const {
  if (limbs_.count == 0) return {0, 0};
  const int exponent = digit_decimals * (limbs_.low - unit_limb);
  if (limbs_.count == 1) return {amounts_[index], exponent};
  // Horner's rule on integers keeps the denominator that of the lowest limb.
  Fraction sum(0, 0);
  for (int limb = limbs_.end() - 1; limb >= limbs_.low; --limb) {
    sum = sum * Fraction(digit_base, 0) + Fraction(plane(limb)[index], 0);
  }
  return sum * Fraction(1, exponent);
}

}  // namespace cbmon
