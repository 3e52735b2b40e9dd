#pragma once

#include "cbmon/counts.hpp"
#include "cbmon/options.hpp"
#include "host/run/run.hpp"

// Between the library's types and those of the parts behind it.

namespace cbmon {

/// Without inputs. Throws UsageError for options that are out of range.
[[nodiscard]] RunOptions run_options(const Options& options);

[[nodiscard]] Counts counts_of(const RuleSet& rules, const RunResult& result);

}  // namespace cbmon
