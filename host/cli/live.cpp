#include "host/cli/live.hpp"

#include <CLI/CLI.hpp>

#include "cbmon/error.hpp"
#include "host/live/signals.hpp"
#include "host/output/result_file.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/summary.hpp"
#include "host/rules/mistake.hpp"
#include "host/rules/quantities.hpp"

namespace cbmon {

namespace {

constexpr const char* live_group = "Running live";

void add_live_text(CLI::App& command, const char* name, std::string& value, const char* value_name,
                   const char* help) {
  command.add_option(name, value, help)->group(live_group)->option_text(value_name);
}

}  // namespace

void add_duration_option(CLI::App& command, const std::string& name, std::optional<Time>& duration,
                         const char* help) {
  const auto set = [name, &duration](const std::string& text) {
    try {
      duration = parse_duration(text);
    } catch (const Mistake& mistake) {
      throw UsageError(name + ": " + mistake.what());
    }
  };
  command.add_option_function<std::string>(name, set, help)->group(live_group)->option_text("DURATION");
}

void add_live_input_options(CLI::App& command, LiveOptions& live) {
  command.add_flag("-f,--follow", live.follow, "Go on reading the files as they grow and are rotated")
      ->group(live_group)
      ->option_text(" ");
  add_duration_option(command, "--lateness", live.lateness, "How long a tick waits for stragglers (5s)");
  add_duration_option(command, "--stall-after", live.stall_after,
                      "Alert if an input is silent this long (1m, or one tick)");
}

void add_service_options(CLI::App& command, LiveOptions& live) {
  add_live_text(command, "--state", live.state_path, "DIR",
                "Keep windows, alerts and positions here, and resume");
  add_live_text(command, "--listen", live.listen_address, "ADDR",
                "Serve /metrics, /healthz and /alerts on [HOST:]PORT");
}

void add_alertmanager_option(CLI::App& command, LiveOptions& live) {
  add_live_text(command, "--alertmanager", live.alertmanager_url, "URL",
                "Also send the alerts to this Alertmanager");
}

void add_live_options(CLI::App& command, LiveOptions& live) {
  add_live_input_options(command, live);
  add_service_options(command, live);
  add_alertmanager_option(command, live);
  for (CLI::Option* option : command.get_options()) {
    if (option->get_group() == live_group) option->excludes("--report");
  }
}

Style style_of(const std::string& format) {
  if (format != "table") return Style::json;
  return wants_colour(stdout) ? Style::coloured_table : Style::table;
}

ExitStatus live_status(const ReadSummary& input) {
  return input.skipped > 0 && !asked_to_stop() ? ExitStatus::records_left_out : ExitStatus::done;
}

std::optional<ExitStatus> run_if_live(RuleSet& rules, const RulesOptions& source,
                                      const RunArguments& arguments, LiveOptions live) {
  if (!arguments.report_path.empty() || !is_live(rules, arguments.options, live)) return std::nullopt;
  live.style = style_of(arguments.format);
  live.load_rules = [&source] { return source.load(); };
  const std::optional<RunResult> result = run_live(rules, arguments.options, live);
  if (!result) return ExitStatus::done;
  std::fputs(summarize_run(rules, *result).c_str(), stderr);
  if (!arguments.stats_path.empty()) write_result_file(arguments.stats_path, stats_json(*result));
  return live_status(result->input);
}

}  // namespace cbmon
