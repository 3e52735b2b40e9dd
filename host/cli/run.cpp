#include "host/cli/run.hpp"

#include <CLI/CLI.hpp>
#include <memory>

#include "host/cli/live.hpp"
#include "host/cli/options.hpp"
#include "host/output/alert_printer.hpp"
#include "host/output/progress.hpp"
#include "host/output/result_file.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/summary.hpp"
#include "host/report/run_report.hpp"

namespace cbmon {
namespace {

std::unique_ptr<AlertFormat> format_named(const std::string& name, const RuleSet& rules) {
  if (name == "groups") return group_format(rules);
  return name == "table" ? table_format(rules, wants_colour(stdout)) : json_format(rules);
}

RunResult run_with_progress(const RuleSet& rules, RunOptions options, AlertPrinter& printer, KeptInput* input,
                            std::optional<RunReport>& report) {
  ProgressBar progress(stderr);
  options.reader.progress = [&](std::uint64_t done, std::uint64_t total) { progress.update(done, total); };
  AlertHandlers alerts;
  alerts.add = [&](const Alert& alert) { printer.add(alert); };
  alerts.discard = [&] { printer.discard(); };
  alerts.confirm = [&] {
    if (printer.holds_any() && is_terminal(stdout)) progress.erase();
    try {
      printer.confirm();
    } catch (const OutputClosed&) {
      if (!report) throw;
      printer.discard();  // the report still wants the whole run
    }
  };
  if (report) report->attach(options.engine, alerts);
  return input != nullptr ? run_files(rules, options, alerts, *input) : run_files(rules, options, alerts);
}

ExitStatus run(const RulesOptions& source, const RunArguments& arguments, const LiveOptions& live) {
  RuleSet rules = source.load();
  arguments.check_files(rules);
  if (const auto status = run_if_live(rules, source, arguments, live)) return *status;
  if (arguments.report_path.empty()) return run_and_print(rules, arguments, nullptr);
  KeptInput input(rules.schema, arguments.options.inputs, reader_options(arguments.options));
  return run_and_print(rules, arguments, &input);
}

}  // namespace

ExitStatus run_and_print(const RuleSet& rules, const RunArguments& arguments, KeptInput* input) {
  std::optional<RunReport> report;
  if (!arguments.report_path.empty()) report.emplace(rules);
  AlertPrinter printer(format_named(arguments.format, rules), stdout);
  const RunResult result = run_with_progress(rules, arguments.options, printer, input, report);

  std::string summary = summarize_run(rules, result);
  try {
    printer.confirm();
  } catch (const OutputClosed&) {
    // Whoever wanted only the first alerts still has to know if records are missing from them.
    summary = summarize_input(result.input);
  }
  std::fputs(summary.c_str(), stderr);
  if (!arguments.stats_path.empty()) write_result_file(arguments.stats_path, stats_json(result));
  if (report) write_result_file(arguments.report_path, report->page(arguments.options, result, *input));
  return result.input.skipped > 0 ? ExitStatus::records_left_out : ExitStatus::done;
}

void RunArguments::add_to(CLI::App& command, const std::vector<std::string>& for_people) {
  add_inputs(command, options.inputs);
  add_protocol_option(command, options.engine.protocol);
  add_machine_options(command, options);
  add_format_option(command, format, for_people);
  add_report_option(command, report_path);
  add_stats_option(command, stats_path);
  add_rejects_option(command, options.reader.rejects_path);
}

void RunArguments::check_files(const RuleSet& rules) const {
  check_result_files({stats_path, report_path, options.reader.rejects_path}, options.inputs, rules);
}

Command add_run(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("run", "Monitor a stream, and print each alert that fires or resolves");
  const auto rules = std::make_shared<RulesOptions>();
  const auto arguments = std::make_shared<RunArguments>();
  rules->add_to(command);
  arguments->add_to(command);
  add_shard_option(command, arguments->options.engine.shard);
  const auto live = std::make_shared<LiveOptions>();
  add_live_options(command, *live);
  return {&command, [rules, arguments, live] { return run(*rules, *arguments, *live); }};
}

}  // namespace cbmon
