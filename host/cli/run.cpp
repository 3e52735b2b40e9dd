#include <CLI/CLI.hpp>
#include <memory>

#include "host/cli/options.hpp"
#include "host/output/alert_printer.hpp"
#include "host/output/progress.hpp"
#include "host/output/result_file.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/summary.hpp"
#include "host/output/terminal.hpp"

namespace cbmon {
namespace {

struct RunArguments {
  RulesOptions rules;
  RunOptions options;
  std::string stats_path;
  std::string format = is_terminal(stdout) ? "table" : "json";
};

RunResult run_with_progress(const RuleSet& rules, RunOptions options, AlertPrinter& printer) {
  ProgressBar progress(stderr);
  options.reader.progress = [&](std::uint64_t done, std::uint64_t total) { progress.update(done, total); };
  AlertHandlers alerts;
  alerts.add = [&](const Alert& alert) { printer.add(alert); };
  alerts.discard = [&] { printer.discard(); };
  alerts.confirm = [&] {
    if (printer.holds_any() && is_terminal(stdout)) progress.erase();
    printer.confirm();
  };
  return run_files(rules, options, alerts);
}

ExitStatus run(const RunArguments& arguments) {
  const RuleSet rules = arguments.rules.load();
  check_result_files({arguments.stats_path, arguments.options.reader.rejects_path}, arguments.options.inputs,
                     rules);
  AlertPrinter printer(
      arguments.format == "table" ? table_format(rules, wants_colour(stdout)) : json_format(rules), stdout);
  const RunResult result = run_with_progress(rules, arguments.options, printer);

  std::string summary = summarize_run(rules, result);
  try {
    printer.confirm();
  } catch (const OutputClosed&) {
    // Whoever wanted only the first alerts still has to know if records are missing from them.
    summary = summarize_input(result.input);
  }
  std::fputs(summary.c_str(), stderr);
  if (!arguments.stats_path.empty()) write_result_file(arguments.stats_path, stats_json(result));
  return result.input.skipped > 0 ? ExitStatus::records_left_out : ExitStatus::done;
}

}  // namespace

Command add_run(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("run", "Monitor a stream, and print each alert that fires or resolves");
  const auto arguments = std::make_shared<RunArguments>();
  add_inputs(command, arguments->options.inputs);
  arguments->rules.add_to(command);
  add_protocol_option(command, arguments->options.monitor.protocol);
  add_machine_options(command, arguments->options);
  command.add_option("--format", arguments->format, "json or table (table on a terminal, else json)")
      ->check(CLI::IsMember({"json", "table"}))
      ->option_text("NAME");
  command.add_option("--stats", arguments->stats_path, "Write the run's counts and times as JSON")
      ->option_text("FILE");
  command
      .add_option("--rejects", arguments->options.reader.rejects_path,
                  "Keep each record that is left out, with the cause")
      ->option_text("FILE");
  return {&command, [arguments] { return run(*arguments); }};
}

}  // namespace cbmon
