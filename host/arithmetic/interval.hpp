#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace cbmon::arithmetic {

/// A range that is certain to hold a real number: every operation rounds outwards.
///
/// Where an operation may have no finite result for some operands in range (a divisor that can be 0, an
/// overflow), the result is `unknown()`, and so is everything computed from it.
class Interval {
 public:
  /// Exactly 0.
  Interval() = default;
  Interval(double low, double high) : low_(low), high_(high) {
    if (!(std::abs(low) + std::abs(high) < HUGE_VAL)) low_ = high_ = std::numeric_limits<double>::quiet_NaN();
  }
  /// Holds the decimal that was typed for `number`.
  explicit Interval(double number);

  static Interval point(double value) { return {value, value}; }
  static Interval unknown() { return {HUGE_VAL, HUGE_VAL}; }
  /// Holds [low, high] if each is within a few units in the last place of the truth.
  static Interval outwards(double low, double high) {
    constexpr double relative = 0x1p-50;
    constexpr double absolute = 1e-300;
    return {low - (std::abs(low) * relative + absolute), high + (std::abs(high) * relative + absolute)};
  }

  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_; }
  [[nodiscard]] double middle() const { return low_ / 2 + high_ / 2; }
  [[nodiscard]] double width() const { return high_ - low_; }
  /// The greatest absolute value.
  [[nodiscard]] double magnitude() const { return std::max(std::abs(low_), std::abs(high_)); }
  [[nodiscard]] bool known() const { return low_ <= high_; }
  [[nodiscard]] bool is_zero() const { return low_ == 0 && high_ == 0; }
  [[nodiscard]] bool is_integer() const { return low_ == high_ && low_ == std::floor(low_); }
  /// True for an unknown interval too.
  [[nodiscard]] bool may_be(double value) const { return !(value < low_ || value > high_); }

 private:
  double low_ = 0;
  double high_ = 0;
};

// An exact 0 stays exact, so that the second derivatives of a linear formula vanish.

inline Interval operator-(Interval a) { return {-a.high(), -a.low()}; }

inline Interval operator+(Interval a, Interval b) {
  if (a.is_zero()) return b;
  if (b.is_zero()) return a;
  return Interval::outwards(a.low() + b.low(), a.high() + b.high());
}

inline Interval operator-(Interval a, Interval b) { return a + -b; }

inline Interval operator*(Interval a, Interval b) {
  if (!a.known() || !b.known()) return Interval::unknown();
  if (a.is_zero() || b.is_zero()) return {};
  const double p = a.low() * b.low();
  const double q = a.low() * b.high();
  const double r = a.high() * b.low();
  const double s = a.high() * b.high();
  return Interval::outwards(std::min(std::min(p, q), std::min(r, s)),
                            std::max(std::max(p, q), std::max(r, s)));
}

inline Interval operator/(Interval a, Interval b) {
  return b.may_be(0) ? Interval::unknown() : a * Interval::outwards(1 / b.high(), 1 / b.low());
}

Interval pow(Interval base, Interval exponent);
Interval sqrt(Interval a);
Interval exp(Interval a);
Interval log(Interval a);
Interval sin(Interval a);
Interval cos(Interval a);
Interval abs(Interval a);
Interval min(Interval a, Interval b);
Interval max(Interval a, Interval b);

}  // namespace cbmon::arithmetic

namespace cbmon {
using arithmetic::Interval;  // its functions stay behind, where they cannot hide those for doubles
}
