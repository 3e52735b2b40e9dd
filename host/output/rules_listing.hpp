#pragma once

#include <string>

#include "host/rules/rules.hpp"

namespace cbmon {

/// Each rule as it was understood, and how many conditions they expand to. Safe to print on a terminal.
std::string list_rules(const RuleSet& rules);

}  // namespace cbmon
