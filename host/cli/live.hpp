#pragma once

#include "host/cli/options.hpp"
#include "host/cli/run.hpp"
#include "host/live/live.hpp"

namespace cbmon {

/// The options of `run` for a monitor that is left running.
void add_live_options(CLI::App& command, LiveOptions& live);
// Some of those.
/// `--follow`, `--lateness` and `--stall-after`
void add_live_input_options(CLI::App& command, LiveOptions& live);
/// `--state` and `--listen`
void add_service_options(CLI::App& command, LiveOptions& live);
void add_alertmanager_option(CLI::App& command, LiveOptions& live);
void add_duration_option(CLI::App& command, const std::string& name, std::optional<Time>& duration,
                         const char* help);

/// Of a value of `--format`.
[[nodiscard]] Style style_of(const std::string& format);
/// Of a process that has read this. One that was told to stop has not failed.
[[nodiscard]] ExitStatus live_status(const ReadSummary& input);

/// Runs live, and says how that ended; or does nothing, if this is not a live run.
std::optional<ExitStatus> run_if_live(RuleSet& rules, const RulesOptions& source,
                                      const RunArguments& arguments, LiveOptions live);

}  // namespace cbmon
