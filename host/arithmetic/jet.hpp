#pragma once

#include <cstddef>
#include <vector>

#include "host/arithmetic/interval.hpp"

namespace cbmon::arithmetic {

/// Ranges of a formula's value, gradient and Hessian over a box: automatic differentiation on intervals.
/// Where the box may hold a kink or a pole, the derivatives are unknown.
class Jet {
 public:
  /// A constant.
  explicit Jet(double number) : value_(number) {}
  /// Variable `index` of `count`, which ranges over `range`.
  Jet(Interval range, std::size_t index, std::size_t count);

  [[nodiscard]] Interval value() const { return value_; }
  [[nodiscard]] Interval gradient(std::size_t i) const {
    return is_constant() ? Interval() : derivatives_[i];
  }
  [[nodiscard]] Interval hessian(std::size_t i, std::size_t j) const {
    return is_constant() ? Interval() : derivatives_[i < j ? at(j, i) : at(i, j)];
  }
  /// Whether the value and all derivatives are known.
  [[nodiscard]] bool smooth() const;

  friend Jet operator-(Jet a);
  friend Jet operator+(Jet a, const Jet& b);
  friend Jet operator*(const Jet& a, const Jet& b);
  friend Jet operator/(const Jet& a, const Jet& b);
  friend Jet pow(const Jet& base, const Jet& exponent);
  friend Jet sqrt(const Jet& a);
  friend Jet exp(const Jet& a);
  friend Jet log(const Jet& a);
  friend Jet sin(const Jet& a);
  friend Jet cos(const Jet& a);
  friend Jet min(const Jet& a, const Jet& b);

 private:
  [[nodiscard]] bool is_constant() const { return count_ == 0; }
  [[nodiscard]] std::size_t at(std::size_t i, std::size_t j) const { return count_ + i * (i + 1) / 2 + j; }
  [[nodiscard]] Jet scaled(Interval factor) const;
  /// The chain rule, for a function with this value and these two derivatives.
  [[nodiscard]] Jet through(Interval value, Interval first, Interval second) const;

  Interval value_;
  std::size_t count_ = 0;
  std::vector<Interval> derivatives_;  // the gradient, then the Hessian's lower triangle by rows
};

Jet operator-(const Jet& a, const Jet& b);
Jet abs(const Jet& a);
Jet max(const Jet& a, const Jet& b);

}  // namespace cbmon::arithmetic

namespace cbmon {
using arithmetic::Jet;  // its functions stay behind, where they cannot hide those for doubles
}
