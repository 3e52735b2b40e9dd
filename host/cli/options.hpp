#pragma once

#include <string>
#include <vector>

#include "host/cli/commands.hpp"
#include "host/rules/load.hpp"
#include "host/run/run.hpp"

// Options that several commands share. What they fill must stay in place until the command has run.

namespace cbmon {

/// `--rules FILE`, or `-e EXPR` with the options that stand for a rules file's keys.
class RulesOptions {
 public:
  void add_to(CLI::App& command);

  /// Also prints the rules' notes on standard error. Throws UsageError.
  [[nodiscard]] RuleSet load() const;

 private:
  std::string path_;
  InlineRules typed_;
};

/// `INPUT...`
void add_inputs(CLI::App& command, std::vector<std::string>& inputs, bool required = true);
/// `--backend`, `--threads` and `--nodes`
void add_machine_options(CLI::App& command, RunOptions& options);
/// `--protocol`
void add_protocol_option(CLI::App& command, Protocol& protocol);

// These throw UsageError with the names that exist.
Backend backend_named(const std::string& name);
Protocol protocol_named(const std::string& name);

}  // namespace cbmon
