#include "host/arithmetic/decimal.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace cbmon {
namespace {

using Text = std::array<char, 40>;

// Reads what std::to_chars writes in scientific format, such as "-1.25e+03".
Decimal from_scientific(const char* text, const char* end) {
  const bool negative = *text == '-';
  if (negative) ++text;
  Decimal decimal{*text++ - '0', 0};
  if (*text == '.') {
    for (++text; *text != 'e'; ++text, --decimal.exponent)
      decimal.digits = decimal.digits * 10 + (*text - '0');
  }
  if (decimal.digits == 0) return {};
  int exponent = 0;
  std::from_chars(text + 2, end, exponent);
  decimal.exponent += text[1] == '-' ? -exponent : exponent;
  for (; decimal.digits % 10 == 0; ++decimal.exponent) decimal.digits /= 10;
  if (negative) decimal.digits = -decimal.digits;
  return decimal;
}

}  // namespace

Decimal shortest_decimal(double value) {
  Text text;
  const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  return from_scientific(text.data(), end);
}

Decimal rounded_decimal(double value, int significant) {
  Text text;
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, significant - 1).ptr;
  return from_scientific(text.data(), end);
}

double to_double(Decimal decimal) {
  // Both operands are then exact, so the quotient is rounded only once.
  if (decimal.exponent <= 0 && -decimal.exponent < std::ssize(powers_of_ten) &&
      std::abs(decimal.digits) < 1LL << 53) {
    return static_cast<double>(decimal.digits) / powers_of_ten[-decimal.exponent];
  }
  Text text;
  char* end = std::to_chars(text.begin(), text.begin() + 24, decimal.digits).ptr;
  *end++ = 'e';
  end = std::to_chars(end, text.end(), decimal.exponent).ptr;
  double value = 0;
  if (std::from_chars(text.data(), end, value).ec == std::errc{}) return value;
  return decimal.exponent > 0 ? std::copysign(HUGE_VAL, static_cast<double>(decimal.digits)) : 0;
}

std::optional<std::int64_t> digits_at(Decimal decimal, int exponent) {
  constexpr std::int64_t most_to_shift = 100'000'000'000'000'000;
  if (decimal.digits == 0) return 0;
  for (; decimal.exponent > exponent && std::abs(decimal.digits) < most_to_shift; --decimal.exponent) {
    decimal.digits *= 10;
  }
  return decimal.exponent == exponent ? std::optional(decimal.digits) : std::nullopt;
}

}  // namespace cbmon
