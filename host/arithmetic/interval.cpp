#include "host/arithmetic/interval.hpp"

#include <numbers>

// Boost.Interval would switch the processor's rounding mode, which needs -frounding-math wherever it is used,
// and trusts the C library's functions to obey that mode.

namespace cbmon::arithmetic {
namespace {

Interval around(double a, double b) { return Interval::outwards(std::min(a, b), std::max(a, b)); }

Interval not_negative(Interval a) { return a.low() < 0 ? Interval(0, a.high()) : a; }

Interval integer_power(Interval base, double exponent) {
  if (exponent == 0) return Interval::point(1);
  if (exponent == 1) return base;
  if (exponent < 0 && base.may_be(0)) return Interval::unknown();
  if (base.is_zero()) return base;
  const bool even = std::fmod(exponent, 2) == 0;
  if (even) base = abs(base);
  const Interval power = around(std::pow(base.low(), exponent), std::pow(base.high(), exponent));
  return base.low() >= 0 ? not_negative(power) : power;
}

// Whether `a` may hold `phase` plus a whole number of turns.
bool may_reach(Interval a, double phase) {
  const Interval turns = (a - Interval(phase)) / Interval(2 * std::numbers::pi);
  return !(std::floor(turns.high()) < turns.low());
}

// The range of a sine wave that has its crests at `crest`, from its values at the ends of `a`.
Interval wave(Interval a, double crest, double at_low, double at_high) {
  if (!a.known()) return a;
  const Interval ends = around(at_low, at_high);
  return {may_reach(a, crest + std::numbers::pi) ? -1 : std::max(ends.low(), -1.0),
          may_reach(a, crest) ? 1 : std::min(ends.high(), 1.0)};
}

}  // namespace

Interval::Interval(double number) {
  const bool exact =
      std::abs(number) < 0x1p53 && number == static_cast<double>(static_cast<long long>(number));
  *this = exact ? point(number) : outwards(number, number);
}

Interval pow(Interval base, Interval exponent) {
  if (!base.known() || !exponent.known()) return Interval::unknown();
  if (exponent.is_integer()) return integer_power(base, exponent.low());
  if (base.low() < 0 || (base.low() == 0 && exponent.low() <= 0)) return Interval::unknown();
  // It is monotone in either operand, so its extremes are at the corners.
  const Interval first = around(std::pow(base.low(), exponent.low()), std::pow(base.low(), exponent.high()));
  const Interval last = around(std::pow(base.high(), exponent.low()), std::pow(base.high(), exponent.high()));
  if (!first.known() || !last.known()) return Interval::unknown();
  return not_negative({std::min(first.low(), last.low()), std::max(first.high(), last.high())});
}

Interval sqrt(Interval a) {
  if (a.is_zero()) return a;
  return not_negative(Interval::outwards(std::sqrt(a.low()), std::sqrt(a.high())));
}

Interval exp(Interval a) { return not_negative(Interval::outwards(std::exp(a.low()), std::exp(a.high()))); }

Interval log(Interval a) { return Interval::outwards(std::log(a.low()), std::log(a.high())); }

Interval sin(Interval a) { return wave(a, std::numbers::pi / 2, std::sin(a.low()), std::sin(a.high())); }

Interval cos(Interval a) { return wave(a, 0, std::cos(a.low()), std::cos(a.high())); }

Interval abs(Interval a) {
  if (!a.known() || a.low() >= 0) return a;
  return a.high() <= 0 ? -a : Interval(0, a.magnitude());
}

Interval min(Interval a, Interval b) {
  if (!a.known() || !b.known()) return Interval::unknown();
  return {std::min(a.low(), b.low()), std::min(a.high(), b.high())};
}

Interval max(Interval a, Interval b) { return -min(-a, -b); }

}  // namespace cbmon::arithmetic
