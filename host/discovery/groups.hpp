#pragma once

#include <vector>

#include "host/protocol/group.hpp"

namespace cbmon {

/// Whether a keyword-pair rule has so many pairs that forwarding should follow those that occur instead
/// of listing them all.
[[nodiscard]] bool is_discovery(const Rule& rule);

/// Adds the groups that forward the records for such rules. With `only_measure`, they charge
/// Run::forward_traffic and decide nothing.
void add_discovery_groups(Run& run, const std::vector<std::size_t>& rules, bool only_measure, Groups& groups);

}  // namespace cbmon
