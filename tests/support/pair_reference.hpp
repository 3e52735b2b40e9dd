#pragma once

#include <string>
#include <vector>

#include "host/core/records.hpp"
#include "host/rules/rules.hpp"

namespace cbmon::testing {

/// The alerts of keyword-pair rules by brute force, as lines of `line_of`. It shares no logic with the
/// product: at every tick it picks each window's records afresh and counts them. Levels must be
/// hundredths.
std::vector<std::string> reference_alerts(const RuleSet& rules, const Records& records);

}  // namespace cbmon::testing
