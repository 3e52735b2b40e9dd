#include "cbmon/files.hpp"

#include "cbmon/error.hpp"
#include "host/api/held_alerts.hpp"
#include "host/api/kept_files.hpp"
#include "host/api/translate.hpp"
#include "host/output/result_file.hpp"
#include "host/report/run_report.hpp"

namespace cbmon {

Counts monitor_kept_files(const Rules& rules, const std::vector<std::string>& paths, KeptInput* kept,
                          const AlertHandler& on_alert, const Options& options,
                          const FileOptions& file_options) {
  const RuleSet& set = rules.set();
  RunOptions run = run_options(options);
  run.inputs = paths;
  run.reader.rejects_path = file_options.rejects_path;
  run.reader.progress = file_options.progress;

  HeldAlerts held;
  const Provisional provisional = file_options.provisional.value_or(
      Provisional{[&] { held.discard(); }, [&](bool /*last*/) { held.release(on_alert); }});
  AlertHandlers alerts{on_alert, provisional.discard, [&] { provisional.confirm(false); }};
  if (!file_options.provisional) alerts.add = [&](const Alert& alert) { held.add(alert); };

  std::optional<RunReport> report;
  std::optional<KeptInput> kept_for_report;
  if (!file_options.report_path.empty()) {
    report.emplace(set).attach(run.engine, alerts);
    if (kept == nullptr) kept = &kept_for_report.emplace(set.schema, paths, reader_options(run));
  }
  const RunResult result = kept != nullptr ? run_files(set, run, alerts, *kept) : run_files(set, run, alerts);
  provisional.confirm(true);
  if (report) write_result_file(file_options.report_path, report->page(run, result, *kept));
  return counts_of(set, result);
}

Counts monitor_files(const Rules& rules, const std::vector<std::string>& paths, const AlertHandler& on_alert,
                     const Options& options, const FileOptions& file_options) {
  if (paths.empty()) throw UsageError("there is no file to monitor");
  check_result_files({file_options.report_path, file_options.rejects_path}, paths, rules.set());
  return monitor_kept_files(rules, paths, nullptr, on_alert, options, file_options);
}

}  // namespace cbmon
