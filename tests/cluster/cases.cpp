#include "tests/cluster/cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/discovery/search.hpp"
#include "tests/cluster/network.hpp"
#include "tests/numeric/random_rules.hpp"
#include "tests/support/outcome.hpp"
#include "tests/support/pair_reference.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

/// Longer streams would only find the same faults more slowly.
constexpr std::size_t most_records = 500;
/// Between the seeds that one seed stands for.
constexpr std::uint32_t stride = 1'000'003;

/// The first scenario, of many that the seed stands for, with ticks in time and for which `suits` holds.
template <class Suits>
Case pair_case(std::uint32_t seed, Suits suits) {
  for (std::uint32_t attempt = 0;; ++attempt) {
    auto [rules, records] = random_scenario(seed + attempt * stride);
    if (rules.every.in_records() || !suits(rules)) continue;
    for (std::size_t rule = 0; rule < rules.rules.size(); ++rule)
      rules.rules[rule].name = fmt::format("Rule{}", rule);
    Case made{rules, {}, rules.schema.keywords, {}};
    made.records.append(records, 0, std::min(records.size(), most_records));
    made.alerts = reference_alerts(made.rules, made.records);
    return made;
  }
}

/// Brute force has the words as a list, and the rules do not.
Case all_words_case(std::uint32_t seed) {
  Case made = pair_case(seed, [](RuleSet& rules) {
    const auto words = static_cast<std::uint32_t>(rules.schema.keywords.size());
    std::erase_if(rules.rules, [](const Rule& rule) { return !needs_co_occurrence(rule); });
    for (Rule& rule : rules.rules) rule.subject = all_pairs_rule(words, {}, 0, {}).subject;
    return words <= 8 && !rules.rules.empty();
  });
  made.rules.schema.every_word = true;
  made.rules.schema.keywords.clear();
  for (Rule& rule : made.rules.rules) rule.subject = PairSet{PairSet::Kind::all_words, {}, {}};
  return made;
}

/// Brute force rounds otherwise, so the lines are those of one process, once brute force has agreed with
/// them.
Case numeric_case(std::uint32_t seed) {
  RuleSet rules = rules_from(random_rules(seed));
  for (std::uint32_t attempt = 1; rules.every.in_records(); ++attempt)
    rules = rules_from(random_rules(seed + attempt * stride));
  const Samples samples = random_samples(seed, most_records);
  const std::vector<Alert> alerts = monitor(rules, samples, Protocol::forward).alerts;
  expect_same(alerts, brute_force(rules, samples));
  Case made{rules, records_of(rules.schema, samples), rules.schema.keywords, {}};
  std::ranges::transform(alerts, std::back_inserter(made.alerts), line_of);
  return made;
}

}  // namespace

Case random_case(std::uint32_t seed) {
  if (seed % 8 == 7) return all_words_case(seed);
  if (seed % 8 >= 4) return numeric_case(seed);
  return pair_case(seed, [](const RuleSet&) { return true; });
}

Case steady_case(std::uint32_t nodes, int duration_in_seconds, int records_a_second) {
  Case made{rule_set(2, one_second), {}, {"k0", "k1"}, {}};
  made.rules.rules.push_back(all_pairs_rule(2, Comparison::greater, 50, seconds(10)));
  Luck luck(nodes);
  for (int step = 0; step < duration_in_seconds * records_a_second; ++step) {
    const Time time = step * second / records_a_second;
    for (std::uint32_t node = 0; node < nodes; ++node) {
      std::vector<std::uint32_t> words;
      if (luck.chance(0.4)) words.push_back(0);
      if (time / second % 50 >= 30 ? !words.empty() : luck.chance(0.4)) words.push_back(1);
      add_record(made.records, time, node, words);
    }
  }
  return made;
}

}  // namespace cbmon::testing
