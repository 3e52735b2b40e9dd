#pragma once

#include <cstdint>
#include <span>

namespace cbmon {

/// Sorts distinct ids below 2^31. Several times quicker than std::sort on the few that a record has.
void sort_ids(std::span<std::uint32_t> ids);

}  // namespace cbmon
