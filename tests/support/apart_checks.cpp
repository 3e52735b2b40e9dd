#include "tests/support/apart_checks.hpp"

#include <algorithm>

namespace cbmon::testing {

BytesBothWays bytes_both_ways(const RuleSet& rules, const Records& records, Protocol protocol) {
  const std::uint32_t nodes = std::ranges::max(records.node) + 1;
  Records stream;
  for (std::uint32_t node = 0; node < nodes; ++node) {
    stream.append(records, 0, 1);
    stream.node.back() = node;
    stream.time.back() -= rules.every.length;
  }
  const auto measure = [&] {
    return BytesBothWays{run_engine(rules, stream, {Backend::cpu, protocol}).stats.bytes,
                         run_apart(rules, stream, {Backend::cpu, protocol}, {nodes}).stats.bytes};
  };
  const BytesBothWays first_tick = measure();
  stream.append(records, 0, records.size());
  const BytesBothWays all = measure();
  return {all.counted - first_tick.counted, all.real - first_tick.real};
}

std::vector<std::string> alerts_of_shards(const RuleSet& rules, const Records& records, EngineOptions options,
                                          std::uint32_t count, const Deployment& deployment) {
  std::vector<std::string> alerts;
  for (options.shard = {0, count}; options.shard.index < count; ++options.shard.index) {
    const std::vector<std::string> own = run_apart(rules, records, options, deployment).alerts;
    alerts.insert(alerts.end(), own.begin(), own.end());
  }
  std::ranges::sort(alerts);
  return alerts;
}

}  // namespace cbmon::testing
