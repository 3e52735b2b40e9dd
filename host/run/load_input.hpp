#pragma once

#include <string>
#include <vector>

#include "host/core/spelling.hpp"
#include "host/input/reader.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// Parsed records in memory, for commands that go through them several times.
struct LoadedInput {
  std::vector<Records> batches;
  ReadSummary summary;
  Spelling spelling;
};

/// Throws UsageError as a Reader does.
[[nodiscard]] LoadedInput load_input(const RuleSet& rules, const std::vector<std::string>& paths,
                                     bool ignore_node);

}  // namespace cbmon
