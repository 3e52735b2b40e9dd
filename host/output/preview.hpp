#pragma once

#include <string>
#include <vector>

#include "host/input/reader.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

struct Preview {
  std::string text;  ///< safe to print on a terminal
  ReadSummary input;
};

/// Shows how the first `count` records are understood: time, node, numbers, keywords and `where`.
/// Throws UsageError as a Reader does.
Preview preview_input(const RuleSet& rules, const std::vector<std::string>& inputs, std::uint64_t count);

}  // namespace cbmon
