#pragma once

#include <cstdint>
#include <span>

#include "host/core/records.hpp"

namespace cbmon {

/// Sorts distinct ids below 2^31. Several times quicker than std::sort on the few that a record has.
void sort_ids(std::span<std::uint32_t> ids);

/// Sorts the words of each record.
void sort_words(Records& records);

}  // namespace cbmon
