#include "host/run/run.hpp"

#include <optional>

#include "host/core/stopwatch.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

void monitor_input(const RuleSet& rules, const RunOptions& options, const AlertHandlers& alerts,
                   RunResult& result) {
  ReaderOptions reader_options = options.reader;
  reader_options.ignore_node = result.nodes_dealt;
  Reader reader(rules.schema, options.inputs, reader_options);
  MonitorOptions monitor_options = options.monitor;
  monitor_options.spelling = [&](std::uint32_t word) { return reader.word(word); };
  std::optional<Monitor> monitor(std::in_place, rules, monitor_options, alerts.add);

  const auto push = [&](const Records& records) {
    result.monitor_seconds += seconds_of([&] { monitor->push(records); });
    if (!rules.schema.needs_time) alerts.confirm();  // without times, any order is the right one
  };
  const auto restart = [&] {
    alerts.discard();
    monitor.emplace(rules, monitor_options, alerts.add);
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
  run_on_threads(options.threads, [&] {
    result.threads = static_cast<int>(thread_count());
    result.seconds = seconds_of([&] { monitor_input(rules, options, alerts, result); });
  });
  return result;
}

}  // namespace cbmon
