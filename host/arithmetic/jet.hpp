#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "host/arithmetic/interval.hpp"

namespace cbmon::arithmetic {

/// Ranges of a formula's value, gradient and Hessian over a box: automatic differentiation on intervals.
/// Where the box may hold a kink or a pole, the derivatives are unknown.
class Jet {
 public:
  /// A constant.
  explicit Jet(double number) : centre_(number), value_(number) {}
  /// Variable `index` of a box with these radii, which must outlive the jet and all that is computed from it.
  Jet(double centre, std::span<const double> radii, std::size_t index);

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
  friend Jet pow(const Jet& base, const Jet& exponent);
  friend Jet sqrt(const Jet& a);
  friend Jet exp(const Jet& a);
  friend Jet log(const Jet& a);
  friend Jet sin(const Jet& a);
  friend Jet cos(const Jet& a);
  friend Jet min(const Jet& a, const Jet& b);

 private:
  [[nodiscard]] bool is_constant() const { return radii_.empty(); }
  [[nodiscard]] std::size_t at(std::size_t i, std::size_t j) const {
    return radii_.size() + i * (i + 1) / 2 + j;
  }
  void add_derivatives(const Jet& other, Interval factor);
  void tighten();
  /// The chain rule, for a function with this value at the centre, and these ranges of it and its
  /// derivatives.
  [[nodiscard]] Jet through(Interval centre, Interval value, Interval first, Interval second) const;

  Interval centre_;  // the value at the centre of the box
  Interval value_;
  std::span<const double> radii_;
  std::vector<Interval> derivatives_;  // the gradient, then the Hessian's lower triangle by rows
};

Jet operator-(const Jet& a, const Jet& b);
Jet operator/(const Jet& a, const Jet& b);
Jet abs(const Jet& a);
Jet max(const Jet& a, const Jet& b);

}  // namespace cbmon::arithmetic

namespace cbmon {
using arithmetic::Jet;  // its functions stay behind, where they cannot hide those for doubles
}
