#pragma once

#include <cstdint>
#include <string>

#include "host/rules/rules.hpp"

// These texts are stored. A release that changed them would empty its users' windows.

namespace cbmon {

/// Equal for two rules if one can go on with the other's windows and alerts: all that decides an alert or
/// identifies it is equal, in the rule and in its file's settings. Annotations may differ.
[[nodiscard]] std::string identity_of(const Rule& rule, const RuleSet& set, std::uint32_t deal_nodes);

[[nodiscard]] std::string identity_of(const RecordTest& test);

}  // namespace cbmon
