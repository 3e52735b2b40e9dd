#include "host/benchmark/workload.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>

#include "host/generate/generator.hpp"
#include "kernels/pairs/bank.hpp"

namespace cbmon {
namespace {

struct PairShape {
  PairShape(std::uint32_t nodes, std::uint64_t pairs)
      : keywords(std::max(32U, static_cast<std::uint32_t>(std::sqrt(2.0 * static_cast<double>(pairs))) + 2)),
        words_a_record(std::min(8.0, keywords / 8.0)) {
    constexpr double uses_a_node = 20;
    const double window = uses_a_node * keywords / words_a_record * nodes;
    records_a_tick = std::max<std::size_t>(2000, static_cast<std::size_t>(window) / Workload::window_ticks);
    // About a tenth of a second a repeat on one core, and never fewer than five ticks.
    const double nanoseconds_a_tick =
        static_cast<double>(nodes * pairs) + 300.0 * static_cast<double>(records_a_tick);
    ticks_a_repeat = static_cast<std::size_t>(std::clamp(1e8 / nanoseconds_a_tick, 5.0, 100.0));
  }

  std::uint32_t keywords;
  double words_a_record;
  std::size_t records_a_tick;
  std::size_t ticks_a_repeat;
};

/// The bursts' pairs, and then others in order until there are enough.
PairSet watched_pairs(const Corpus& corpus, const Generator& generator, std::uint64_t count) {
  PairSet set;
  const auto keywords = static_cast<std::uint32_t>(corpus.words.size());
  for (std::uint32_t id = 0; id < keywords; ++id) set.keywords.push_back({id, corpus.words[id]});
  std::set<KeywordPair> planted;
  for (const Burst& burst : generator.bursts()) {
    if (planted.size() < count) planted.insert(std::minmax(burst.a, burst.b));
  }
  set.pairs.assign(planted.begin(), planted.end());
  for (std::uint32_t a = 0; a < keywords; ++a) {
    for (std::uint32_t b = a + 1; b < keywords && set.pairs.size() < count; ++b) {
      if (!planted.contains({a, b})) set.pairs.emplace_back(a, b);
    }
  }
  return set;
}

}  // namespace

Workload pair_workload(std::uint32_t nodes, std::uint64_t pairs, unsigned repeats, std::uint64_t seed) {
  const PairShape shape(nodes, pairs);
  const std::size_t ticks = total_ticks(shape.ticks_a_repeat, repeats);
  const auto corpus = std::make_shared<Corpus>(topic_corpus(shape.keywords, shape.words_a_record, seed));
  StreamShape stream{ticks * shape.records_a_tick, nodes, seed};
  stream.bursts = 4;
  stream.burst_share = 0.55 * Workload::window_ticks / static_cast<double>(ticks);
  const auto generator = std::make_shared<Generator>(*corpus, stream);

  Rule rule;
  rule.name = "Together";
  rule.subject = watched_pairs(*corpus, *generator, pairs);
  // Among many keywords each is rarer, and so is each pair; a lower level keeps some of them near it.
  rule.threshold = shape.keywords < 100 ? Level{0.5, 5, -1} : Level{0.3, 3, -1};
  rule.min_count = 10;
  rule.window = {Extent::Unit::time, Workload::window_ticks * Workload::tick_length};

  Workload workload;
  workload.rules.every = {Extent::Unit::time, Workload::tick_length};
  workload.rules.schema.keywords = corpus->words;
  workload.rules.rules.push_back(std::move(rule));
  workload.nodes = nodes;
  workload.ticks_a_repeat = shape.ticks_a_repeat;
  workload.next = [corpus, generator, count = shape.records_a_tick](Records& records) {
    generator->next(count, records);
  };
  return workload;
}

WorkloadSize pair_workload_size(std::uint32_t nodes, std::uint64_t pairs) {
  const PairShape shape(nodes, pairs);
  const auto record_bytes = static_cast<std::size_t>(20 + 6 * shape.words_a_record);
  constexpr std::size_t condition_bytes = 400;  // at the coordinator, and in the run that verifies it
  return {pair_bank_bytes(nodes, 1 + shape.keywords + pairs, pairs),
          Workload::window_ticks * shape.records_a_tick * record_bytes + pairs * condition_bytes};
}

}  // namespace cbmon
