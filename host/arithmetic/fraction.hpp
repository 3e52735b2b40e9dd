#pragma once

#include <memory>

#include "kernels/numeric/exact_sum.hpp"

namespace cbmon::arithmetic {

/// A rational number of any size, or undefined. Cheap to copy.
///
/// `+ - * /`, `abs`, `min`, `max`, small integer powers and roots of perfect squares are exact. Other roots
/// are good to 128 bits, and cancel to 0 if they agree to 110; and the remaining functions to the precision
/// of a double. A result that does not exist is undefined, and so is everything computed from it.
class Fraction {
 public:
  /// Undefined.
  Fraction() = default;
  /// The shortest decimal that reads back as `number`; undefined unless it is finite.
  explicit Fraction(double number);
  /// `amount` x 10^`exponent`.
  Fraction(Limb amount, int exponent);

  [[nodiscard]] bool defined() const { return parts_ != nullptr; }
  /// The nearest double, or NaN if undefined.
  [[nodiscard]] double to_double() const;

  friend Fraction operator-(const Fraction& a);
  friend Fraction operator+(const Fraction& a, const Fraction& b);
  friend Fraction operator*(const Fraction& a, const Fraction& b);
  friend Fraction operator/(const Fraction& a, const Fraction& b);
  friend Fraction pow(const Fraction& base, const Fraction& exponent);
  friend Fraction sqrt(const Fraction& a);
  friend Fraction log(const Fraction& a);
  friend Fraction min(const Fraction& a, const Fraction& b);

 private:
  struct Parts;
  explicit Fraction(Parts&& parts);

  std::shared_ptr<const Parts> parts_;
};

Fraction operator-(const Fraction& a, const Fraction& b);
Fraction exp(const Fraction& a);
Fraction sin(const Fraction& a);
Fraction cos(const Fraction& a);
Fraction abs(const Fraction& a);
Fraction max(const Fraction& a, const Fraction& b);

}  // namespace cbmon::arithmetic

namespace cbmon {
using arithmetic::Fraction;  // its functions stay behind, where they cannot hide those for doubles
}
