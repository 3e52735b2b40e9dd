#include "host/compare/compare.hpp"

#include <fmt/core.h>

#include <ctime>
#include <numeric>

#include "cbmon/error.hpp"
#include "host/core/stopwatch.hpp"
#include "host/engine/engine.hpp"
#include "host/output/wording.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

struct Outcome {
  CompareRow row;
  Episodes episodes;
};

/// Under `periodic` a message sums several ticks, so the coordinator can expire only whole periods.
std::int64_t choose_period(const RuleSet& rules, std::int64_t wanted) {
  std::int64_t common = 0;
  for (const Rule& rule : rules.rules) {
    if (!rule.window.in_records()) common = std::gcd(common, rule.window.length / rules.every.length);
    if (rule.unless_before) common = std::gcd(common, rule.unless_before->window / rules.every.length);
  }
  if (wanted != 0 && (common % wanted != 0 || wanted > INT64_MAX / rules.every.length)) {
    throw UsageError(
        fmt::format("--period {} does not fit the windows; give a divisor of {}", wanted, common));
  }
  if (wanted != 0) return wanted;
  for (const std::int64_t period : {4, 5, 6, 7, 3, 2}) {
    if (common % period == 0) return period;
  }
  return 1;
}

/// `clear` is dropped, since it belongs to the rule's own threshold.
RuleSet with_threshold(RuleSet rules, const std::optional<Level>& threshold) {
  for (Rule& rule : rules.rules) {
    if (!threshold) break;
    rule.threshold = *threshold;
    rule.clear.reset();
  }
  return rules;
}

Outcome run(const RuleSet& rules, const LoadedInput& input, EngineOptions options) {
  Outcome outcome;
  CompareRow& row = outcome.row;
  Work before;
  options.measure_forward = false;
  options.spelling = input.spelling;
  double seconds_checking = 0;
  options.after_tick = [&](const TickReport& tick) {
    if (const std::uint64_t checks = tick.work.checks - before.checks; checks != 0) {
      const double seconds = tick.work.check_seconds - before.check_seconds;
      seconds_checking += seconds;
      row.mean_check_seconds = seconds_checking / static_cast<double>(tick.work.checks);
      row.worst_check_seconds = std::max(row.worst_check_seconds, seconds / static_cast<double>(checks));
    }
    before = tick.work;
  };

  const std::clock_t start = std::clock();
  row.result.seconds = row.result.engine_seconds = seconds_of([&] {
    Engine engine(rules, options, [&](const Alert& alert) { outcome.episodes.add(alert); });
    for (const Records& records : input.batches) engine.push(records);
    engine.finish();
    row.result.engine = engine.stats();
  });
  row.cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  row.result.input = input.summary;
  row.result.nodes_dealt = options.deal_nodes != 0;
  row.result.threads = static_cast<int>(thread_count());
  return outcome;
}

class Setting {
 public:
  Setting(const RuleSet& rules, const LoadedInput& input, const CompareOptions& options, std::uint32_t nodes)
      : rules_(rules),
        input_(input),
        options_(options),
        nodes_(nodes),
        forward_(run(rules, input, {Backend::cpu, Protocol::forward, nodes})),
        naive_(run(rules, input, {Backend::cpu, Protocol::naive, nodes})) {}

  [[nodiscard]] CompareRow row_for(Protocol protocol) const {
    Outcome outcome = outcome_of(protocol);
    CompareRow& row = outcome.row;
    EngineStats& stats = row.result.engine;
    stats.protocol = protocol;
    stats.forward_messages = forward_.row.result.engine.messages;
    stats.forward_bytes = forward_.row.result.engine.bytes;
    row.naive_messages = naive_.row.result.engine.messages;
    row.naive_bytes = naive_.row.result.engine.bytes;
    row.shortfall = outcome.episodes.against(forward_.episodes);
    row.joules = static_cast<double>(stats.bytes) * options_.energy.joules_a_byte +
                 row.cpu_seconds * options_.energy.watts;
    return row;
  }

 private:
  [[nodiscard]] Outcome outcome_of(Protocol protocol) const {
    if (protocol == Protocol::forward) return forward_;
    if (protocol == Protocol::naive) return naive_;
    if (protocol != Protocol::periodic) return run(rules_, input_, {options_.backend, protocol, nodes_});
    RuleSet slower = rules_;
    slower.every.length *= choose_period(rules_, options_.period);
    return run(slower, input_, {Backend::cpu, Protocol::forward, nodes_});
  }

  const RuleSet& rules_;
  const LoadedInput& input_;
  const CompareOptions& options_;
  std::uint32_t nodes_;
  Outcome forward_;
  Outcome naive_;
};

}  // namespace

ProtocolComparison compare_protocols(const RuleSet& rules, const LoadedInput& input,
                                     const CompareOptions& options) {
  ProtocolComparison comparison{{}, options.energy, {}};
  std::vector<Protocol> protocols = options.protocols;
  for (std::size_t i = 0; options.protocols.empty() && i < protocol_names.size(); ++i)
    protocols.push_back(static_cast<Protocol>(i));
  if (std::find(protocols.begin(), protocols.end(), Protocol::periodic) != protocols.end()) {
    comparison.notes.push_back("periodic forwards every " +
                               count_of(choose_period(rules, options.period), "tick"));
  }
  std::vector<std::optional<Level>> thresholds(options.thresholds.begin(), options.thresholds.end());
  if (thresholds.empty()) thresholds.emplace_back();

  for (const std::optional<Level>& threshold : thresholds) {
    const RuleSet varied = with_threshold(rules, threshold);
    for (const std::uint32_t nodes : options.nodes.empty() ? std::vector{0U} : options.nodes) {
      const Setting setting(varied, input, options, nodes);
      for (const Protocol protocol : protocols) {
        options.progress(fmt::format("{}{}{}", name_of(protocol),
                                     nodes != 0 ? " on " + count_of(nodes, "node") : "",
                                     threshold ? fmt::format(" at {}", threshold->value) : ""));
        try {
          comparison.rows.push_back(setting.row_for(protocol));
          if (threshold) comparison.rows.back().threshold = threshold->value;
        } catch (const UsageError& refusal) {
          if (!options.protocols.empty()) throw;
          comparison.notes.push_back(fmt::format("{} was left out: {}", name_of(protocol), refusal.what()));
        }
      }
    }
  }
  return comparison;
}

}  // namespace cbmon
