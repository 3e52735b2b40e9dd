#pragma once

#include <string>
#include <vector>

#include "cbmon/rules.hpp"
#include "host/cli/commands.hpp"
#include "host/output/terminal.hpp"
#include "host/run/run.hpp"

// What `run` shares with `trending`, its short form.

namespace cbmon {

/// All but the rules.
struct RunArguments {
  RunOptions options;
  std::string stats_path;
  std::string report_path;
  std::string format;

  /// Beside JSON, it offers the formats `for_people`. The first is the default on a terminal.
  void add_to(CLI::App& command, const std::vector<std::string>& for_people = {"table"});
  /// Throws UsageError, as `check_result_files` does.
  void check_files(const RuleSet& rules) const;
};

/// Prints the alerts and the summary, and writes the result files. `kept` has the inputs, if they have been
/// read before.
ExitStatus run_and_print(const Rules& rules, const RunArguments& arguments, KeptInput* kept = nullptr);

}  // namespace cbmon
