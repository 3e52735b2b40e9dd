#pragma once

#include <string>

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
  std::string format = is_terminal(stdout) ? "table" : "json";

  void add_to(CLI::App& command);
  /// Throws UsageError, as `check_result_files` does.
  void check_files(const RuleSet& rules) const;
};

/// Prints the alerts and the summary, and writes the result files. A report needs `input`; otherwise it may
/// be null, and the files are then read directly.
ExitStatus run_and_print(const RuleSet& rules, const RunArguments& arguments, KeptInput* input);

}  // namespace cbmon
