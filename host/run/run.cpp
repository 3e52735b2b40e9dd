#include "host/run/run.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <optional>

namespace cbmon {
namespace {

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void monitor_input(const RuleSet& rules, const RunOptions& options, const AlertHandlers& alerts,
                   RunResult& result) {
  ReaderOptions reader_options = options.reader;
  reader_options.ignore_node = result.nodes_dealt;
  Reader reader(rules.schema, options.inputs, reader_options);
  std::optional<Monitor> monitor(std::in_place, rules, options.monitor, alerts.add);

  const auto push = [&](const Records& records) {
    result.monitor_seconds += seconds_of([&] { monitor->push(records); });
    if (!rules.schema.needs_time) alerts.confirm();  // without times, any order is the right one
  };
  const auto restart = [&] {
    alerts.discard();
    monitor.emplace(rules, options.monitor, alerts.add);
  };
  reader.read(push, restart);
  result.monitor_seconds += seconds_of([&] { monitor->finish(); });
  result.monitor = monitor->stats();
  result.input = reader.summary();
}

}  // namespace

RunResult run_files(const RuleSet& rules, const RunOptions& options, const AlertHandlers& alerts) {
  RunResult result;
  result.nodes_dealt = options.monitor.deal_nodes != 0;
  result.threads = options.threads > 0 ? options.threads : tbb::info::default_concurrency();
  // The arena alone would give no more threads than there are cores.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, result.threads);
  tbb::task_arena arena(result.threads);
  result.seconds = seconds_of([&] { arena.execute([&] { monitor_input(rules, options, alerts, result); }); });
  return result;
}

}  // namespace cbmon
