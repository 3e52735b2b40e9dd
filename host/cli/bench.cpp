#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "cbmon/error.hpp"
#include "host/benchmark/results.hpp"
#include "host/cli/options.hpp"
#include "host/cli/outline.hpp"
#include "host/output/result_file.hpp"
#include "host/output/spool.hpp"
#include "host/output/summary.hpp"
#include "host/report/page.hpp"
#include "host/rules/limits.hpp"
#include "host/run/load_input.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

struct BenchArguments {
  SweepOptions sweep;
  std::vector<std::string> functions;
  std::vector<std::string> backends;
  int threads = 0;
  std::string rules_path;
  std::vector<std::string> inputs;
  std::string json_path;
  std::string report_path;
};

std::vector<std::string> functions_named(const std::vector<std::string>& typed) {
  const std::vector<std::string_view> known = benchmark_functions();
  if (typed == std::vector<std::string>{"all"}) return {known.begin(), known.end()};
  for (const std::string& name : typed) index_named(name, known, "function to time");
  return typed;
}

ExitStatus bench(BenchArguments& arguments) {
  if (arguments.rules_path.empty() != arguments.inputs.empty()) {
    throw UsageError("to time your own data give both --rules FILE and INPUT; otherwise give neither");
  }
  if (!arguments.functions.empty()) arguments.sweep.functions = functions_named(arguments.functions);
  for (const std::string& name : arguments.backends) {
    arguments.sweep.backends.push_back(backend_named(name));
    if (arguments.sweep.backends.back() == Backend::automatic)
      throw UsageError("--backends takes cpu and cuda");
  }
  const RuleSet rules = arguments.inputs.empty() ? RuleSet{} : load_rules(arguments.rules_path);
  check_result_files({arguments.json_path, arguments.report_path}, arguments.inputs, rules);
  arguments.sweep.progress = [](const std::string& what) {
    std::fputs(("measuring " + what + '\n').c_str(), stderr);
  };

  Sweep sweep;
  LoadedInput input;
  run_on_threads(arguments.threads, [&] {
    if (arguments.inputs.empty()) {
      sweep = sweep_generated(arguments.sweep);
      return;
    }
    input = load_input(rules, arguments.inputs, !arguments.sweep.nodes.empty());
    std::fputs(summarize_input(input.summary).c_str(), stderr);
    sweep = sweep_input(rules, input, arguments.sweep);
  });
  if (!arguments.json_path.empty()) write_result_file(arguments.json_path, sweep_json(sweep));
  if (!arguments.report_path.empty()) {
    write_result_file(arguments.report_path,
                      report_page("bench", arguments.inputs, sweep_json(sweep), sweep.notes));
  }
  write_all(stdout, sweep_table(sweep));

  const auto ran = [](const Point& point) { return point.refusal.empty(); };
  if (std::none_of(sweep.points.begin(), sweep.points.end(), ran)) return ExitStatus::failed;
  return input.summary.skipped > 0 ? ExitStatus::records_left_out : ExitStatus::done;
}

}  // namespace

Command add_bench(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("bench", "Time the engine over many sizes, CPU beside GPU");
  const auto arguments = std::make_shared<BenchArguments>();
  SweepOptions& sweep = arguments->sweep;
  add_inputs(command, arguments->inputs, false);
  CLI::Option* rules =
      command
          .add_option("-r,--rules", arguments->rules_path, "Time these rules on INPUT (a generated stream)")
          ->option_text("FILE");
  as_list(command.add_option("--nodes", sweep.nodes, "Numbers of nodes (10,256,4096,65536)"))
      ->check(CLI::Range(1U, max_nodes));
  as_list(command.add_option("--pairs", sweep.pairs, "Numbers of keyword pairs (1000,65536,1000000)"))
      ->check(CLI::Range(std::uint64_t{1}, max_conditions))
      ->excludes(rules);
  as_list(command.add_option("--backends", arguments->backends, "cpu, cuda (the CPU, and the GPU if usable)"))
      ->check(offer({"cpu", "cuda"}));
  const auto functions = benchmark_functions();
  as_list(command.add_option("--function", arguments->functions,
                             fmt::format("all, or of {} (pairs)", fmt::join(functions, ", "))))
      ->check(offer({functions.begin(), functions.end()}))
      ->excludes(rules);
  add_threads_option(command, arguments->threads);
  add_protocol_option(command, sweep.protocol);
  command.add_option("--seed", sweep.seed, "Of the generated stream (1)")->option_text("S");
  command.add_option("--repeat", sweep.repeats, "Timed repeats of each point (3)")
      ->check(CLI::Range(1, 1000))
      ->option_text("N");
  command.add_option("--json", arguments->json_path, "Keep all figures as JSON")->option_text("FILE");
  add_report_option(command, arguments->report_path);
  return {&command, [arguments] { return bench(*arguments); }};
}

}  // namespace cbmon
