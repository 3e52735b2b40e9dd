#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/window/window.hpp"
#include "kernels/pairs/index.hpp"

namespace cbmon {

/// For each of some distinct pairs, the number of nodes that have a record with both words in the window.
/// It takes one pass over the window, however many pairs there are. `words` is above every id in it.
[[nodiscard]] std::vector<std::uint32_t> count_holders(const Window& window, std::size_t words,
                                                       std::span<const KeywordPair> pairs);

}  // namespace cbmon
