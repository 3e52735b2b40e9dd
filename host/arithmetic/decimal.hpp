#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

namespace cbmon {

/// The number `digits` x 10^`exponent`.
struct Decimal {
  std::int64_t digits = 0;
  int exponent = 0;

  friend bool operator==(const Decimal&, const Decimal&) = default;
};

inline constexpr std::array<double, 16> powers_of_ten{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

/// The shortest decimal that reads back as the finite `value`: what was typed, if that had at most 15
/// digits. Its `digits` do not end in 0; zero is {0, 0}.
Decimal shortest_decimal(double value);

/// The finite `value`, rounded to at most `significant` digits (1 to 17).
Decimal rounded_decimal(double value, int significant);

/// The nearest double; infinite or 0 beyond the range of doubles.
double to_double(Decimal decimal);

/// The digits that give `decimal` at another exponent, if those are a whole number below 10^18.
std::optional<std::int64_t> digits_at(Decimal decimal, int exponent);

/// The same for the shortest decimal of `value`, quickly, but only for up to 15 digits and exponents from -15
/// to 0.
inline std::optional<std::int64_t> short_digits_at(double value, int exponent) {
  constexpr double rounder = 0x1.8p52;  // a sum with it is a whole number
  if (exponent > 0 || exponent < -15) return std::nullopt;
  const double digits = (value * powers_of_ten[-exponent] + rounder) - rounder;
  if (!(std::abs(digits) < 1e15) || digits / powers_of_ten[-exponent] != value) return std::nullopt;
  return static_cast<std::int64_t>(digits);
}

}  // namespace cbmon
