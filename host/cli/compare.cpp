#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "cbmon/error.hpp"
#include "host/cli/options.hpp"
#include "host/cli/outline.hpp"
#include "host/compare/results.hpp"
#include "host/output/result_file.hpp"
#include "host/output/spool.hpp"
#include "host/output/summary.hpp"
#include "host/report/page.hpp"
#include "host/rules/mistake.hpp"
#include "host/rules/quantities.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

struct CompareArguments {
  RulesOptions rules;
  std::vector<std::string> inputs;
  CompareOptions options;
  std::vector<std::string> protocols;
  std::vector<std::string> thresholds;
  int threads = 0;
  std::string json_path;
  std::string report_path;
};

ExitStatus compare(CompareArguments& arguments) {
  CompareOptions& options = arguments.options;
  for (const std::string& name : arguments.protocols)
    options.protocols.push_back(protocol_named(name, protocol_names.size()));
  try {
    for (const std::string& text : arguments.thresholds) options.thresholds.push_back(parse_level(text));
  } catch (const Mistake& mistake) {
    throw UsageError(std::string("--thresholds: ") + mistake.what());
  }
  const RuleSet rules = arguments.rules.load();
  check_result_files({arguments.json_path, arguments.report_path}, arguments.inputs, rules);
  options.progress = [](const std::string& what) { std::fputs(("running " + what + '\n').c_str(), stderr); };

  LoadedInput input;
  ProtocolComparison comparison;
  run_on_threads(arguments.threads, [&] {
    input = load_input(rules, arguments.inputs, !options.nodes.empty());
    std::fputs(summarize_input(input.summary).c_str(), stderr);
    comparison = compare_protocols(rules, input, options);
  });
  if (!arguments.json_path.empty()) write_result_file(arguments.json_path, comparison_json(comparison));
  if (!arguments.report_path.empty()) {
    write_result_file(arguments.report_path, report_page("compare", arguments.inputs,
                                                         comparison_json(comparison), comparison.notes));
  }
  write_all(stdout, comparison_table(comparison));
  return input.summary.skipped > 0 ? ExitStatus::records_left_out : ExitStatus::done;
}

}  // namespace

Command add_compare(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("compare", "Run one input under several protocols, and show what each sends");
  const auto arguments = std::make_shared<CompareArguments>();
  CompareOptions& options = arguments->options;
  add_inputs(command, arguments->inputs);
  arguments->rules.add_to(command);
  as_list(command.add_option("--protocols", arguments->protocols,
                             fmt::format("{} (all)", fmt::join(protocol_names, ", "))))
      ->check(offer({protocol_names.begin(), protocol_names.end()}));
  as_list(command.add_option("--thresholds", arguments->thresholds,
                             "Try each as every rule's threshold, without `clear`"));
  as_list(command.add_option("--nodes", options.nodes, "Deal the records to each of these numbers of nodes"))
      ->check(CLI::Range(1U, max_nodes));
  command.add_option("--period", options.period, "Ticks between the messages of `periodic` (about 4)")
      ->check(CLI::PositiveNumber)
      ->option_text("N");
  command.add_option("--joules-per-byte", options.energy.joules_a_byte, "Of the energy model (2e-6)")
      ->check(CLI::NonNegativeNumber)
      ->option_text("J");
  command
      .add_option("--joules-per-second", options.energy.watts, "Of the energy model, for a CPU second (5)")
      ->check(CLI::NonNegativeNumber)
      ->option_text("J");
  add_backend_option(command, options.backend);
  add_threads_option(command, arguments->threads);
  command.add_option("--json", arguments->json_path, "Keep all figures as JSON")->option_text("FILE");
  add_report_option(command, arguments->report_path);
  return {&command, [arguments] { return compare(*arguments); }};
}

}  // namespace cbmon
