#pragma once

#include <cstdint>

namespace cbmon {

/// `Width` neighbouring words, loaded and stored as a whole.
template <std::uint32_t Width>
struct alignas(Width * sizeof(std::uint32_t)) Lanes {
  std::uint32_t at[Width];  // NOLINT(*-c-arrays)
};

}  // namespace cbmon
