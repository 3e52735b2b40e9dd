#include "host/arithmetic/fraction.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "host/arithmetic/decimal.hpp"

namespace cbmon::arithmetic {
namespace {

using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512>, boost::multiprecision::et_off>;

// A power with more bits than this is taken in floating point.
constexpr double max_power_bits = 1 << 16;

// Roots have 128 bits, of which a few operations may spoil the last ones.
constexpr int trusted_root_bits = 110;

int bits_of(const Integer& value) { return value.is_zero() ? 0 : static_cast<int>(msb(abs(value))) + 1; }

Integer power_of_ten(int exponent) {
  Integer power = 1;
  for (; exponent >= digit_decimals; exponent -= digit_decimals) power *= digit_base;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

}  // namespace

// Not in lowest terms: reducing costs more than the few operations of a formula gain from it.
struct Fraction::Parts {
  Integer numerator;
  Integer denominator;  // positive
  bool cut = false;     // whether a root that went into it was cut short

  [[nodiscard]] int magnitude() const { return bits_of(numerator) - bits_of(denominator); }
};

Fraction::Fraction(Parts&& parts) : parts_(std::make_shared<const Parts>(std::move(parts))) {}

Fraction::Fraction(double number) {
  if (!std::isfinite(number)) return;
  const Decimal decimal = shortest_decimal(number);
  *this = Fraction(decimal.digits, decimal.exponent);
}

Fraction::Fraction(Limb amount, int exponent)
    : Fraction(Parts{Integer(amount) * power_of_ten(exponent), power_of_ten(-exponent)}) {}

double Fraction::to_double() const {
  if (!defined()) return std::numeric_limits<double>::quiet_NaN();
  if (parts_->numerator.is_zero()) return 0;
  // A quotient of 62 or 63 bits, made odd if it is inexact, rounds as the true one does.
  const int shift = 62 + bits_of(parts_->denominator) - bits_of(parts_->numerator);
  Integer quotient;
  Integer remainder;
  divide_qr(abs(parts_->numerator) << std::max(shift, 0), parts_->denominator << std::max(-shift, 0),
            quotient, remainder);
  const std::uint64_t bits = quotient.convert_to<std::uint64_t>() | (remainder.is_zero() ? 0 : 1);
  return parts_->numerator.sign() *
         std::max(std::ldexp(static_cast<double>(bits), -shift), std::numeric_limits<double>::denorm_min());
}

Fraction operator-(const Fraction& a) {
  return a.defined() ? Fraction({-a.parts_->numerator, a.parts_->denominator, a.parts_->cut}) : a;
}

Fraction operator+(const Fraction& a, const Fraction& b) {
  if (!a.defined() || !b.defined()) return {};
  const auto& [p, q, a_cut] = *a.parts_;
  const auto& [r, s, b_cut] = *b.parts_;
  Fraction::Parts sum{q == s ? p + r : p * s + r * q, q == s ? q : q * s, a_cut || b_cut};
  // What is left when two such roots cancel is only their error, and must not break a tie.
  if (sum.cut && sum.magnitude() < a.parts_->magnitude() - trusted_root_bits) sum.numerator = 0;
  return Fraction(std::move(sum));
}

Fraction operator-(const Fraction& a, const Fraction& b) { return a + -b; }

Fraction operator*(const Fraction& a, const Fraction& b) {
  if (!a.defined() || !b.defined()) return {};
  return Fraction({a.parts_->numerator * b.parts_->numerator, a.parts_->denominator * b.parts_->denominator,
                   a.parts_->cut || b.parts_->cut});
}

Fraction operator/(const Fraction& a, const Fraction& b) {
  if (!a.defined() || !b.defined() || b.parts_->numerator.is_zero()) return {};
  const auto& [p, q, a_cut] = *a.parts_;
  const auto& [r, s, b_cut] = *b.parts_;
  const bool cut = a_cut || b_cut;
  return q == s ? Fraction({p * r.sign(), abs(r), cut}) : Fraction({p * s * r.sign(), q * abs(r), cut});
}

Fraction pow(const Fraction& base, const Fraction& exponent) {
  if (!base.defined() || !exponent.defined()) return {};
  const auto& [p, q, cut] = *base.parts_;
  const double power = exponent.to_double();
  if (power == 0.5) return sqrt(base);
  if (power != std::floor(power) || std::abs(power) * (bits_of(p) + bits_of(q)) > max_power_bits) {
    return Fraction(std::pow(base.to_double(), power));
  }
  const auto times = static_cast<unsigned>(std::abs(power));
  const Fraction result({pow(p, times), pow(q, times), cut});
  return power < 0 ? Fraction(1.0) / result : result;
}

Fraction sqrt(const Fraction& a) {
  if (!a.defined() || a.parts_->numerator.sign() < 0) return {};
  const auto& [p, q, cut] = *a.parts_;
  const Integer square = p * q;
  const int shift = std::max(0, 128 - bits_of(square) / 2);
  Integer remainder;
  Integer root = sqrt(square << (2 * shift), remainder);
  return Fraction({std::move(root), q << shift, cut || !remainder.is_zero()});
}

Fraction log(const Fraction& a) {
  if (!a.defined() || a.parts_->numerator.sign() <= 0) return {};
  const double value = a.to_double();
  if (value > 0.5 && value < 2) return Fraction(std::log1p((a - Fraction(1.0)).to_double()));
  if (std::isnormal(value)) return Fraction(std::log(value));
  const auto& [p, q, cut] = *a.parts_;
  const Fraction near_one({p << bits_of(q), q << bits_of(p)});
  return Fraction(std::log(near_one.to_double()) + (bits_of(p) - bits_of(q)) * std::numbers::ln2);
}

Fraction exp(const Fraction& a) { return Fraction(std::exp(a.to_double())); }

Fraction sin(const Fraction& a) { return Fraction(std::sin(a.to_double())); }

Fraction cos(const Fraction& a) { return Fraction(std::cos(a.to_double())); }

Fraction min(const Fraction& a, const Fraction& b) {
  const Fraction difference = a - b;
  if (!difference.defined()) return {};
  return difference.parts_->numerator.sign() <= 0 ? a : b;
}

Fraction max(const Fraction& a, const Fraction& b) { return -min(-a, -b); }

Fraction abs(const Fraction& a) { return max(a, -a); }

}  // namespace cbmon::arithmetic
