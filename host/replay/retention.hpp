#pragma once

#include <cstdint>
#include <vector>

#include "host/rules/rules.hpp"
#include "host/state/snapshot.hpp"

namespace cbmon {

/// How far back from a tick the windows in time can see.
[[nodiscard]] Time reach_of(const RuleSet& rules);

/// For each record of the history, in order, 1 if the tick `at` or a later one may see it. `generations`
/// has each rule's.
[[nodiscard]] std::vector<std::uint8_t> records_needed(const History& history, const RuleSet& rules,
                                                       const std::vector<std::uint32_t>& generations,
                                                       Time at);

}  // namespace cbmon
