#pragma once

#include <cstdint>

namespace cbmon {

/// `Width` neighbouring words, loaded and stored as a whole.
template <std::uint32_t Width>
struct alignas(Width * sizeof(std::uint32_t)) Lanes {
  std::uint32_t at[Width];  // NOLINT(*-c-arrays)
};

/// 1, 2, 4, ...
template <std::uint32_t Width>
constexpr Lanes<Width> lane_bits() {
  Lanes<Width> bits{};
  for (std::uint32_t lane = 0; lane < Width; ++lane) bits.at[lane] = 1U << lane;
  return bits;
}

}  // namespace cbmon
