#pragma once

#include "host/cli/options.hpp"
#include "host/cli/run.hpp"
#include "host/live/live.hpp"

namespace cbmon {

/// The options of `run` for a monitor that is left running.
void add_live_options(CLI::App& command, LiveOptions& live);

/// Runs live, and says how that ended; or does nothing, if this is not a live run.
std::optional<ExitStatus> run_if_live(RuleSet& rules, const RulesOptions& source,
                                      const RunArguments& arguments, LiveOptions live);

}  // namespace cbmon
