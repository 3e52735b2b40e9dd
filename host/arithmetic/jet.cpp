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

Jet::Jet(Interval range, std::size_t index, std::size_t count)
    : value_(range), count_(count), derivatives_(at(count, 0)) {
  derivatives_[index] = Interval::point(1);
}

bool Jet::smooth() const { return value_.known() && std::ranges::all_of(derivatives_, &Interval::known); }

Jet Jet::scaled(Interval factor) const {
  Jet result = *this;
  result.value_ = value_ * factor;
  for (Interval& derivative : result.derivatives_) derivative = derivative * factor;
  return result;
}

Jet Jet::through(Interval value, Interval first, Interval second) const {
  Jet result = scaled(first);
  result.value_ = value;
  for (std::size_t i = 0; i < count_; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const Interval slopes = i == j ? square(gradient(i)) : gradient(i) * gradient(j);
      result.derivatives_[at(i, j)] = result.derivatives_[at(i, j)] + second * slopes;
    }
  }
  return result;
}

Jet operator-(Jet a) {
  a.value_ = -a.value_;
  for (Interval& derivative : a.derivatives_) derivative = -derivative;
  return a;
}

Jet operator+(Jet a, const Jet& b) {
  a.value_ = a.value_ + b.value_;
  if (a.is_constant()) {
    a.count_ = b.count_;
    a.derivatives_ = b.derivatives_;
    return a;
  }
  for (std::size_t i = 0; i < b.derivatives_.size(); ++i)
    a.derivatives_[i] = a.derivatives_[i] + b.derivatives_[i];
  return a;
}

Jet operator-(const Jet& a, const Jet& b) { return a + -b; }

Jet operator*(const Jet& a, const Jet& b) {
  Jet product = a.scaled(b.value_) + b.scaled(a.value_);
  product.value_ = a.value_ * b.value_;
  for (std::size_t i = 0; i < std::min(a.count_, b.count_); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      Interval& entry = product.derivatives_[product.at(i, j)];
      entry = entry + a.gradient(i) * b.gradient(j) + a.gradient(j) * b.gradient(i);
    }
  }
  return product;
}

Jet operator/(const Jet& a, const Jet& b) { return a * pow(b, Jet(-1)); }

Jet pow(const Jet& base, const Jet& exponent) {
  if (!exponent.is_constant()) return exp(exponent * log(base));
  const Interval x = base.value_;
  const Interval p = exponent.value_;
  return base.through(pow(x, p), p * pow(x, lowered(p)), p * lowered(p) * pow(x, lowered(lowered(p))));
}

Jet sqrt(const Jet& a) {
  const Interval root = sqrt(a.value_);
  const Interval slope = Interval::point(0.5) / root;
  return a.through(root, slope, Interval::point(-0.5) * slope / a.value_);
}

Jet exp(const Jet& a) {
  const Interval value = exp(a.value_);
  return a.through(value, value, value);
}

Jet log(const Jet& a) {
  const Interval slope = Interval::point(1) / a.value_;
  return a.through(log(a.value_), slope, -square(slope));
}

Jet sin(const Jet& a) { return a.through(sin(a.value_), cos(a.value_), -sin(a.value_)); }

Jet cos(const Jet& a) { return a.through(cos(a.value_), -sin(a.value_), -cos(a.value_)); }

Jet min(const Jet& a, const Jet& b) {
  if (a.value_.high() <= b.value_.low()) return a;
  if (b.value_.high() <= a.value_.low()) return b;
  return (a + b).through(min(a.value_, b.value_), Interval::unknown(), Interval::unknown());
}

Jet max(const Jet& a, const Jet& b) { return -min(-a, -b); }

Jet abs(const Jet& a) { return max(a, -a); }

}  // namespace cbmon::arithmetic
