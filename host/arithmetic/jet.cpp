#include "host/arithmetic/jet.hpp"

#include <algorithm>

namespace cbmon::arithmetic {
namespace {

Interval square(Interval a) { return pow(a, Interval::point(2)); }

// Subtraction that keeps an integer exponent an integer.
Interval lowered(Interval exponent) {
  const bool exact = exponent.is_integer() && exponent.magnitude() < 0x1p52;
  return exact ? Interval::point(exponent.low() - 1) : exponent - Interval::point(1);
}

}  // namespace

Jet::Jet(double centre, std::span<const double> radii, std::size_t index)
    : centre_(Interval::point(centre)),
      value_(centre_ + Interval(-radii[index], radii[index])),
      radii_(radii),
      derivatives_(at(radii.size(), 0)) {
  derivatives_[index] = Interval::point(1);
}

bool Jet::smooth() const { return value_.known() && std::ranges::all_of(derivatives_, &Interval::known); }

void Jet::add_derivatives(const Jet& other, Interval factor) {
  if (other.is_constant()) return;
  radii_ = other.radii_;
  derivatives_.resize(other.derivatives_.size());
  for (std::size_t i = 0; i < derivatives_.size(); ++i)
    derivatives_[i] = derivatives_[i] + factor * other.derivatives_[i];
}

// Intervals overstate the range of a formula that names a variable twice, as x - x^2 does. The mean value
// theorem gives a second range, which is then the tighter one.
void Jet::tighten() {
  Interval range = centre_;
  for (std::size_t i = 0; i < radii_.size(); ++i)
    range = range + gradient(i) * Interval(-radii_[i], radii_[i]);
  if (range.known() && value_.known()) {
    value_ = {std::max(range.low(), value_.low()), std::min(range.high(), value_.high())};
  }
}

Jet Jet::through(Interval centre, Interval value, Interval first, Interval second) const {
  Jet result(0);
  result.centre_ = centre;
  result.value_ = value;
  result.add_derivatives(*this, first);
  for (std::size_t i = 0; i < radii_.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const Interval slopes = i == j ? square(gradient(i)) : gradient(i) * gradient(j);
      result.derivatives_[at(i, j)] = result.derivatives_[at(i, j)] + second * slopes;
    }
  }
  return result;
}

Jet operator-(Jet a) {
  a.centre_ = -a.centre_;
  a.value_ = -a.value_;
  for (Interval& derivative : a.derivatives_) derivative = -derivative;
  return a;
}

Jet operator+(Jet a, const Jet& b) {
  a.centre_ = a.centre_ + b.centre_;
  a.value_ = a.value_ + b.value_;
  a.add_derivatives(b, Interval::point(1));
  a.tighten();
  return a;
}

Jet operator-(const Jet& a, const Jet& b) { return a + -b; }

Jet operator*(const Jet& a, const Jet& b) {
  Jet product(0);
  product.centre_ = a.centre_ * b.centre_;
  product.value_ = a.value_ * b.value_;
  product.add_derivatives(a, b.value_);
  product.add_derivatives(b, a.value_);
  for (std::size_t i = 0; i < std::min(a.radii_.size(), b.radii_.size()); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      Interval& entry = product.derivatives_[product.at(i, j)];
      entry = entry + a.gradient(i) * b.gradient(j) + a.gradient(j) * b.gradient(i);
    }
  }
  product.tighten();
  return product;
}

Jet operator/(const Jet& a, const Jet& b) { return a * pow(b, Jet(-1)); }

Jet pow(const Jet& base, const Jet& exponent) {
  if (!exponent.is_constant()) return exp(exponent * log(base));
  const Interval x = base.value_;
  const Interval p = exponent.value_;
  return base.through(pow(base.centre_, p), pow(x, p), p * pow(x, lowered(p)),
                      p * lowered(p) * pow(x, lowered(lowered(p))));
}

Jet sqrt(const Jet& a) {
  const Interval root = sqrt(a.value_);
  const Interval slope = Interval::point(0.5) / root;
  return a.through(sqrt(a.centre_), root, slope, Interval::point(-0.5) * slope / a.value_);
}

Jet exp(const Jet& a) {
  const Interval value = exp(a.value_);
  return a.through(exp(a.centre_), value, value, value);
}

Jet log(const Jet& a) {
  const Interval slope = Interval::point(1) / a.value_;
  return a.through(log(a.centre_), log(a.value_), slope, -square(slope));
}

Jet sin(const Jet& a) { return a.through(sin(a.centre_), sin(a.value_), cos(a.value_), -sin(a.value_)); }

Jet cos(const Jet& a) { return a.through(cos(a.centre_), cos(a.value_), -sin(a.value_), -cos(a.value_)); }

Jet min(const Jet& a, const Jet& b) {
  if (a.value_.high() <= b.value_.low()) return a;
  if (b.value_.high() <= a.value_.low()) return b;
  return (a + b).through(min(a.centre_, b.centre_), min(a.value_, b.value_), Interval::unknown(),
                         Interval::unknown());
}

Jet max(const Jet& a, const Jet& b) { return -min(-a, -b); }

Jet abs(const Jet& a) { return max(a, -a); }

}  // namespace cbmon::arithmetic
