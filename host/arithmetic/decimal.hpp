#pragma once

#include <cstdint>

namespace cbmon {

/// The number `digits` x 10^`exponent`.
struct Decimal {
  std::int64_t digits = 0;
  int exponent = 0;

  friend bool operator==(const Decimal&, const Decimal&) = default;
};

/// The shortest decimal that reads back as the finite `value`: what was typed, if that had at most 15
/// digits. Its `digits` do not end in 0; zero is {0, 0}.
Decimal shortest_decimal(double value);

/// The finite `value`, rounded to at most `significant` digits (1 to 17).
Decimal rounded_decimal(double value, int significant);

/// The nearest double; infinite or 0 beyond the range of doubles.
double to_double(Decimal decimal);

}  // namespace cbmon
