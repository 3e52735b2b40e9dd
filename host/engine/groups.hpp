#pragma once

#include "host/protocol/group.hpp"

namespace cbmon {

/// Conditions that are kept one by one take some 100 bytes each, before any node's.
inline constexpr std::uint64_t max_listed_conditions = 20'000'000;

/// The groups that run Run::own_rules.
[[nodiscard]] Groups make_groups(Run& run);

}  // namespace cbmon
