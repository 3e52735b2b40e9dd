#include "host/cli/live.hpp"

#include <CLI/CLI.hpp>

#include "host/core/error.hpp"
#include "host/live/signals.hpp"
#include "host/output/result_file.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/summary.hpp"
#include "host/rules/mistake.hpp"
#include "host/rules/quantities.hpp"

namespace cbmon {

void add_live_options(CLI::App& command, LiveOptions& live) {
  const auto belongs = [](CLI::Option* option, const char* value) {
    option->group("Running live")->excludes("--report")->option_text(value);
  };
  const auto add_duration = [&](const std::string& name, std::optional<Time>& duration, const char* help) {
    const auto set = [name, &duration](const std::string& text) {
      try {
        duration = parse_duration(text);
      } catch (const Mistake& mistake) {
        throw UsageError(name + ": " + mistake.what());
      }
    };
    belongs(command.add_option_function<std::string>(name, set, help), "DURATION");
  };
  belongs(
      command.add_flag("-f,--follow", live.follow, "Go on reading the files as they grow and are rotated"),
      " ");
  add_duration("--lateness", live.lateness, "How long a tick waits for stragglers (5s)");
  add_duration("--stall-after", live.stall_after, "Alert if an input is silent this long (1m, or one tick)");
  belongs(
      command.add_option("--state", live.state_path, "Keep windows, alerts and positions here, and resume"),
      "DIR");
  belongs(command.add_option("--alertmanager", live.alertmanager_url,
                             "Also send the alerts to this Alertmanager"),
          "URL");
  belongs(command.add_option("--listen", live.listen_address,
                             "Serve /metrics, /healthz and /alerts on [HOST:]PORT"),
          "ADDR");
}

std::optional<ExitStatus> run_if_live(RuleSet& rules, const RulesOptions& source,
                                      const RunArguments& arguments, LiveOptions live) {
  if (!arguments.report_path.empty() || !is_live(rules, arguments.options, live)) return std::nullopt;
  if (arguments.format == "table") live.style = wants_colour(stdout) ? Style::coloured_table : Style::table;
  live.load_rules = [&source] { return source.load(); };
  const std::optional<RunResult> result = run_live(rules, arguments.options, live);
  if (!result) return ExitStatus::done;
  std::fputs(summarize_run(rules, *result).c_str(), stderr);
  if (!arguments.stats_path.empty()) write_result_file(arguments.stats_path, stats_json(*result));
  return result->input.skipped > 0 && !asked_to_stop() ? ExitStatus::records_left_out : ExitStatus::done;
}

}  // namespace cbmon
