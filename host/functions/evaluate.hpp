#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <type_traits>

#include "host/rules/expression.hpp"

namespace cbmon::numeric {

template <class T, class Leaf>
T evaluate(const Expression& formula, const Leaf& leaf);

namespace evaluation {

// Unlike their standard namesakes, these give NaN if either operand is.
inline double min(double a, double b) { return a < b || std::isnan(a) ? a : b; }
inline double max(double a, double b) { return -min(-a, -b); }
inline double pow(double a, double b) { return std::isunordered(a, b) ? a + b : std::pow(a, b); }

// The first y, plus what each segment adds up to the value. As a sum of clamped lines it needs no
// comparison, so it serves intervals too.
template <class T, class Leaf>
T interpolate(const Expression& call, const Leaf& leaf) {
  const T value = evaluate<T>(call.args[0], leaf);
  const std::vector<Expression>& xs = call.args[1].args;
  const std::vector<Expression>& ys = call.args[2].args;
  T x = evaluate<T>(xs[0], leaf);
  T y = evaluate<T>(ys[0], leaf);
  T total = y;
  for (std::size_t i = 1; i < xs.size(); ++i) {
    const T next_x = evaluate<T>(xs[i], leaf);
    const T next_y = evaluate<T>(ys[i], leaf);
    const T width = next_x - x;
    total = total + (next_y - y) * min(max(value - x, T(0.0)), width) / width;
    x = next_x;
    y = next_y;
  }
  return total;
}

template <class T, class Leaf>
T apply(const Expression& formula, const Leaf& leaf) {
  using Op = Expression::Op;
  using std::abs, std::cos, std::exp, std::log, std::sin, std::sqrt;
  const auto arg = [&](std::size_t i) { return evaluate<T>(formula.args[i], leaf); };
  switch (formula.op) {
    case Op::number:
      return T(formula.number);
    case Op::negate:
      return -arg(0);
    case Op::add:
      return arg(0) + arg(1);
    case Op::subtract:
      return arg(0) - arg(1);
    case Op::multiply:
      return arg(0) * arg(1);
    case Op::divide:
      return arg(0) / arg(1);
    case Op::power:
      return pow(arg(0), arg(1));
    case Op::sqrt:
      return sqrt(arg(0));
    case Op::exp:
      return exp(arg(0));
    case Op::log:
      return log(arg(0));
    case Op::sin:
      return sin(arg(0));
    case Op::cos:
      return cos(arg(0));
    case Op::abs:
      return abs(arg(0));
    case Op::min:
    case Op::max: {
      T best = arg(0);
      for (std::size_t i = 1; i < formula.args.size(); ++i) {
        best = formula.op == Op::min ? min(best, arg(i)) : max(best, arg(i));
      }
      return best;
    }
    case Op::interpolate:
      return interpolate<T>(formula, leaf);
    default:
      return leaf(formula);
  }
}

}  // namespace evaluation

/// The value of `formula` as a double, Interval, Fraction or Jet. `leaf(node)` gives that of each node that
/// is not arithmetic. If any part has no finite value, neither has the whole; a double is then NaN.
template <class T, class Leaf>
T evaluate(const Expression& formula, const Leaf& leaf) {
  T value = evaluation::apply<T>(formula, leaf);
  if constexpr (std::is_same_v<T, double>) {
    if (!std::isfinite(value)) return std::numeric_limits<double>::quiet_NaN();
  }
  return value;
}

/// The same for a formula whose leaves are variables: `index` is a position in `variables`.
template <class T>
T evaluate_at(const Expression& formula, std::span<const T> variables) {
  return evaluate<T>(formula, [&](const Expression& variable) { return variables[variable.index]; });
}

}  // namespace cbmon::numeric
