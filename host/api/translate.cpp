#include "host/api/translate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/core/shard.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/summary.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

void require_within(std::int64_t value, std::int64_t least, std::int64_t most, std::string_view option) {
  if (value < least || value > most)
    throw UsageError(fmt::format("Options::{} is {}, and must be from {} to {}", option, value, least, most));
}

}  // namespace

RunOptions run_options(const Options& options) {
  if (std::ranges::count(exact_protocols, options.protocol) == 0)
    throw UsageError("Options::protocol names one that is only for `cbmon compare`");
  require_within(options.threads, 0, max_threads, "threads");
  require_within(options.nodes, 0, max_nodes, "nodes");
  require_within(options.shards, 1, max_shards, "shards");
  require_within(options.shard, 1, options.shards, "shard");
  if (options.lateness.count() < 0) throw UsageError("Options::lateness is negative");

  RunOptions run;
  run.engine.backend = options.backend;
  run.engine.protocol = options.protocol;
  run.engine.deal_nodes = options.nodes;
  run.engine.shard = {options.shard - 1, options.shards};
  run.threads = options.threads;
  return run;
}

Counts counts_of(const RuleSet& rules, const RunResult& result) {
  const EngineStats& stats = result.engine;
  return {.records = stats.records,
          .left_out = result.input.skipped,
          .nodes = stats.nodes,
          .conditions = stats.conditions,
          .ticks = stats.ticks,
          .fired = stats.fired,
          .resolved = stats.resolved,
          .messages = stats.messages,
          .bytes = stats.bytes,
          .forward_bytes = stats.forward_bytes,
          .json = stats_json(result),
          .input_notes = summarize_input(result.input),
          .summary = summarize_run(rules, result)};
}

}  // namespace cbmon
