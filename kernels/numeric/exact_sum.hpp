#pragma once

// Sums of products of decimal readings, without rounding.
//
// A reading is a few signed digits in base 10^12, placed so that the digit at place 0 covers 1e-6 to 1e6.
// The product of the digits at places i and j is added to limb i + j of a sum. Limbs never carry into each
// other, so a sum is linear in its records: their order is irrelevant, and one that is taken out again
// leaves nothing behind. A limb has room for 10^13 records.

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels/portable.hpp"

namespace cbmon {

using Limb = __int128_t;

inline constexpr int digit_decimals = 12;
inline constexpr std::int64_t digit_base = 1'000'000'000'000;
/// The digit at place p counts multiples of 10^(12p - 6).
inline constexpr int digit_fraction = 6;
inline constexpr std::int64_t digit_of_one = 1'000'000;
/// Limb l counts multiples of 10^(12l - 12), so this one counts whole units.
inline constexpr int unit_limb = 1;

/// Consecutive places of digits, or limbs: [low, low + count).
struct Places {
  int low = 0;
  int count = 0;

  [[nodiscard]] CBMON_SHARED int end() const { return low + count; }
  friend bool operator==(const Places&, const Places&) = default;
};

/// The least range that holds both.
inline Places hull(Places a, Places b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  const int low = a.low < b.low ? a.low : b.low;
  return {low, (a.end() > b.end() ? a.end() : b.end()) - low};
}

/// A rounded number, and the sum of the magnitudes that went into it, which bounds its rounding error.
struct Rounded {
  double value = 0;
  double size = 0;
};

/// The worth of `amount` in limb number `limb`, with a relative error below 2^-46 unless it underflows.
CBMON_SHARED double worth_of(Limb amount, int limb) {
  const auto magnitude = static_cast<__uint128_t>(amount < 0 ? -amount : amount);
  double value = static_cast<double>(static_cast<std::uint64_t>(magnitude >> 64)) * 0x1p64 +
                 static_cast<double>(static_cast<std::uint64_t>(magnitude));
  for (; limb < unit_limb; ++limb) value /= 1e12;
  for (; limb > unit_limb; --limb) value *= 1e12;
  return amount < 0 ? -value : value;
}

/// Rounds the sum whose limbs are `limb_at(0)` to `limb_at(limbs.count - 1)`.
template <class LimbAt>
CBMON_SHARED Rounded round_sum(Places limbs, const LimbAt& limb_at) {
  // The least size of a sum that is not 0. It covers underflow, here and where the sum is squared.
  constexpr double least_size = 1e-130;
  Rounded sum;
  for (int i = 0; i < limbs.count; ++i) {
    const Limb amount = limb_at(i);
    if (amount == 0) continue;
    const double part = worth_of(amount, limbs.low + i);
    sum.value += part;
    sum.size += fabs(part) + least_size;
  }
  return sum;
}

/// Where one column's digits are in a batch: plane `first_plane + i` holds place `places.low + i`.
struct ColumnDigits {
  std::uint32_t first_plane = 0;
  Places places;
};

/// The sum of column `a` times column `b` over the records of a presence set. Column 0 is the constant 1.
struct Moment {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t presence = 0;

  friend bool operator==(const Moment&, const Moment&) = default;
};

/// A batch of records as planes of digits. Owns nothing.
struct DigitsView {
  const std::int64_t* digits = nullptr;  ///< [plane][record]
  const std::int8_t* present = nullptr;  ///< [presence set][record]: -1 where the record counts, else 0
  const ColumnDigits* columns = nullptr;
  std::size_t stride = 0;  ///< from one plane to the next
};

/// The sum of the digits [first, last) where `present`. Digits are so small that long stretches fit 64 bits.
CBMON_SHARED Limb sum_digits(const std::int64_t* digits, const std::int8_t* present, std::size_t first,
                             std::size_t last) {
  constexpr std::size_t stretch = std::size_t{1} << 22;
  Limb sum = 0;
  while (first < last) {
    const std::size_t end = last - first < stretch ? last : first + stretch;
    std::int64_t part = 0;
    for (; first < end; ++first) part += digits[first] & present[first];
    sum += part;
  }
  return sum;
}

/// Calls `add(limb, amount)` with the parts of `moment` over the records [first, last).
template <class Add>
CBMON_SHARED void sum_moment(const DigitsView& batch, Moment moment, std::size_t first, std::size_t last,
                             const Add& add) {
  const ColumnDigits a = batch.columns[moment.a];
  const ColumnDigits b = batch.columns[moment.b];
  const std::int8_t* present = batch.present + moment.presence * batch.stride;
  if (moment.a == 0) {
    for (int j = 0; j < b.places.count; ++j) {
      const std::int64_t* digits = batch.digits + (b.first_plane + j) * batch.stride;
      add(b.places.low + j, digit_of_one * sum_digits(digits, present, first, last));
    }
    return;
  }
  for (int i = 0; i < a.places.count; ++i) {
    const std::int64_t* a_digits = batch.digits + (a.first_plane + i) * batch.stride;
    for (int j = 0; j < b.places.count; ++j) {
      const std::int64_t* b_digits = batch.digits + (b.first_plane + j) * batch.stride;
      Limb amount = 0;
      for (std::size_t record = first; record < last; ++record) {
        amount += static_cast<Limb>(a_digits[record] & present[record]) * b_digits[record];
      }
      add(a.places.low + i + b.places.low + j, amount);
    }
  }
}

}  // namespace cbmon
