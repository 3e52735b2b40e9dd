#pragma once

#include <cstddef>
#include <span>

#include "host/protocol/group.hpp"

namespace cbmon::numeric {

/// Adds the groups that run these rules, whose subjects are formulas, under the run's protocol.
void add_groups(Run& run, std::span<const std::size_t> rules, Groups& groups);

}  // namespace cbmon::numeric
