#include "host/cli/run.hpp"

#include <CLI/CLI.hpp>
#include <memory>

#include "cbmon/files.hpp"
#include "host/api/kept_files.hpp"
#include "host/cli/live.hpp"
#include "host/cli/options.hpp"
#include "host/output/alert_printer.hpp"
#include "host/output/progress.hpp"
#include "host/output/result_file.hpp"

namespace cbmon {
namespace {

std::unique_ptr<AlertFormat> format_named(const std::string& name, const RuleSet& rules) {
  if (name == "groups") return group_format(rules);
  return name == "table" ? table_format(rules, wants_colour(stdout)) : json_format(rules);
}

Options library_options(const RunOptions& options) {
  const EngineOptions& engine = options.engine;
  return {engine.backend,    engine.protocol,        options.threads,
          engine.deal_nodes, engine.shard.index + 1, engine.shard.count};
}

ExitStatus run(const RulesOptions& source, const RunArguments& arguments, const LiveOptions& live) {
  RuleSet rules = source.load();
  arguments.check_files(rules);
  if (const auto status = run_if_live(rules, source, arguments, live)) return *status;
  return run_and_print(Rules(std::move(rules)), arguments);
}

}  // namespace

ExitStatus run_and_print(const Rules& rules, const RunArguments& arguments, KeptInput* kept) {
  AlertPrinter printer(format_named(arguments.format, rules.set()), stdout);
  ProgressBar progress(stderr);
  bool output_closed = false;
  const auto confirm = [&](bool last) {
    if (last || (printer.holds_any() && is_terminal(stdout))) progress.erase();
    try {
      printer.confirm();
    } catch (const OutputClosed&) {
      if (!last && arguments.report_path.empty()) throw;  // a report still wants the whole run
      printer.discard();
      output_closed = true;
    }
  };
  const FileOptions file_options{
      .rejects_path = arguments.options.reader.rejects_path,
      .report_path = arguments.report_path,
      .progress = [&](std::uint64_t done, std::uint64_t total) { progress.update(done, total); },
      .provisional = Provisional{[&] { printer.discard(); }, confirm}};
  const AlertHandler print = [&](const Alert& alert) { printer.add(alert); };
  const std::vector<std::string>& inputs = arguments.options.inputs;
  const Options options = library_options(arguments.options);
  const Counts counts = kept == nullptr
                            ? monitor_files(rules, inputs, print, options, file_options)
                            : monitor_kept_files(rules, inputs, kept, print, options, file_options);

  // Whoever wanted only the first alerts still has to know if records are missing from them.
  std::fputs((output_closed ? counts.input_notes : counts.summary).c_str(), stderr);
  if (!arguments.stats_path.empty()) write_result_file(arguments.stats_path, counts.json);
  return counts.left_out > 0 ? ExitStatus::records_left_out : ExitStatus::done;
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
