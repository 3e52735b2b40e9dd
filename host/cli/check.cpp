#include <CLI/CLI.hpp>
#include <memory>

#include "host/cli/options.hpp"
#include "host/output/preview.hpp"
#include "host/output/rules_listing.hpp"
#include "host/output/spool.hpp"
#include "host/output/summary.hpp"

namespace cbmon {
namespace {

struct CheckArguments {
  RulesOptions rules;
  std::vector<std::string> inputs;
  std::uint32_t records = 5;
};

ExitStatus check(const CheckArguments& arguments) {
  const RuleSet rules = arguments.rules.load();
  write_all(stdout, list_rules(rules));
  if (arguments.inputs.empty()) return ExitStatus::done;

  const Preview preview = preview_input(rules, arguments.inputs, arguments.records);
  write_all(stdout, '\n' + preview.text);
  std::fputs(summarize_input(preview.input).c_str(), stderr);
  return preview.input.skipped > 0 ? ExitStatus::records_left_out : ExitStatus::done;
}

}  // namespace

Command add_check(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("check", "Validate rules, and show how an input's first records are read");
  const auto arguments = std::make_shared<CheckArguments>();
  add_inputs(command, arguments->inputs, false);
  arguments->rules.add_to(command);
  command.add_option("--records", arguments->records, "How many records to show (5)")
      ->check(CLI::Range(1, 100'000))
      ->option_text("N");
  return {&command, [arguments] { return check(*arguments); }};
}

}  // namespace cbmon
