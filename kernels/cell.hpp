#pragma once

#include <cstdint>

namespace cbmon {

/// One condition at one node.
struct Cell {
  std::uint32_t condition = 0;
  std::uint32_t node = 0;

  friend constexpr bool operator==(const Cell&, const Cell&) = default;
};

/// A word of an array that is not zero, and its place: what an executor's `select_nonzero` yields.
struct Hit {
  std::uint32_t index = 0;
  std::uint32_t word = 0;
};

}  // namespace cbmon
