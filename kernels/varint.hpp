#pragma once

#include <cstdint>

#include "kernels/portable.hpp"

namespace cbmon {

/// The bytes of `value` as a variable-length integer of seven bits a byte.
CBMON_SHARED std::uint32_t varint_size(std::uint32_t value) {
  return 1U + (value >= 1U << 7 ? 1U : 0U) + (value >= 1U << 14 ? 1U : 0U) + (value >= 1U << 21 ? 1U : 0U) +
         (value >= 1U << 28 ? 1U : 0U);
}

CBMON_SHARED std::uint32_t varint_size(std::uint64_t value) {
  std::uint32_t size = 1;
  for (; value >= 0x80; value >>= 7) ++size;
  return size;
}

/// Maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ..., so that small magnitudes stay short.
CBMON_SHARED std::uint32_t zigzag(std::int32_t value) {
  return (static_cast<std::uint32_t>(value) << 1) ^ static_cast<std::uint32_t>(value >> 31);
}

CBMON_SHARED std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}

}  // namespace cbmon
