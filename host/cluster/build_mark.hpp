#pragma once

#include <cstdint>

#include "host/rules/rules.hpp"

namespace cbmon::cluster {

/// Equal for two programs if they build the same zones for these rules. Only a reference travels, and zones
/// that are each sound prove nothing together unless they are one and the same.
[[nodiscard]] std::uint32_t build_mark(const RuleSet& rules);

}  // namespace cbmon::cluster
