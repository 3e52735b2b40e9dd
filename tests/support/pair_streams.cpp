#include "tests/support/pair_streams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace cbmon::testing {
namespace {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : random_(seed) {}

  int below(int count) { return static_cast<int>(random_() % count); }
  double unit() { return static_cast<double>(random_()) / 0x1p32; }
  bool chance(double probability) { return unit() < probability; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

 private:
  std::mt19937 random_;
};

PairSet random_pairs(Dice& dice, std::uint32_t keywords) {
  PairSet set;
  for (std::uint32_t id = keywords; id-- > 0;) {
    if (id < 2 || dice.chance(0.8)) set.keywords.push_back({id, fmt::format("k{}", id)});
  }
  const auto count = static_cast<std::uint32_t>(set.keywords.size());
  set.kind = keywords <= 8 && dice.chance(0.5) ? PairSet::Kind::all_listed : PairSet::Kind::listed;
  for (std::uint32_t i = 0; set.kind == PairSet::Kind::listed && i + 1 < count; ++i) {
    const std::uint32_t j = dice.chance(0.7) ? i + 1 : i + 1 + dice.below(static_cast<int>(count - i - 1));
    set.pairs.push_back(dice.chance(0.5) ? std::pair(i, j) : std::pair(j, i));
  }
  return set;
}

Rule random_rule(Dice& dice, std::uint32_t keywords, Extent every) {
  Rule rule;
  rule.subject = random_pairs(dice, keywords);
  rule.comparison = static_cast<Comparison>(dice.below(4));
  const int level = dice.one_of({-100, -50, -20, -5, 0, 0, 10, 25, 30, 40, 50, 75, 100, 120});
  rule.threshold = hundredths(level);
  const bool upward = rule.comparison == Comparison::greater || rule.comparison == Comparison::greater_equal;
  if (dice.chance(0.3)) rule.clear = hundredths(level + (upward ? -1 : 1) * dice.below(40));
  rule.min_count = dice.one_of({0, 1, 2, 5, 10});
  if (dice.chance(0.25)) rule.where = 0;
  if (dice.chance(0.15)) rule.min_together = 1 + dice.below(8);
  if (dice.chance(0.15)) rule.min_nodes = 1 + dice.below(3);
  if (every.in_records() || dice.chance(0.25)) {
    rule.window = {Extent::Unit::records, dice.one_of({1, 4, 30, 200})};
  } else {
    rule.window = seconds(10 * dice.one_of({1, 3, 12, 40}));
    if (dice.chance(0.15))
      rule.unless_before = {10 * second * dice.one_of({1, 8}), hundredths(dice.below(40) - 10)};
  }
  if (!every.in_records() && dice.chance(0.3)) rule.pending_for = second * dice.one_of({10, 25, 90});
  if (!every.in_records() && dice.chance(0.2)) rule.keep_firing_for = second * dice.one_of({10, 35, 200});
  return rule;
}

Records random_stream(Dice& dice, std::uint32_t keywords) {
  std::vector<double> rate(keywords);
  for (double& each : rate)
    each = dice.one_of({0.0, 0.01, 0.05, 0.2, 0.5, 0.97, 1.0}) * (keywords > 8 ? 0.03 : 1);
  const int nodes = dice.one_of({1, 2, 3, 7, 20, 70});
  const double skew = dice.one_of({1.0, 4.0});
  const double seconds_a_record = dice.one_of({0.1, 0.5, 6.0});
  const int count = 300 + dice.below(1500);

  Records records;
  double clock = dice.one_of({-700.0, 0.0, 1e6});
  std::uint32_t leader = 0;
  double coupling = 0;
  for (int record = 0; record < count; ++record) {
    clock += 2 * seconds_a_record * dice.unit() + (dice.chance(0.002) ? 900 * dice.unit() : 0);
    if (dice.chance(0.01)) {
      leader = dice.below(static_cast<int>(keywords) - 1);
      coupling = dice.one_of({-1.0, -0.5, 0.0, 0.5, 0.9, 1.0});
    }
    std::vector<bool> has(keywords);
    for (std::uint32_t keyword = 0; keyword < keywords; ++keyword) has[keyword] = dice.chance(rate[keyword]);
    if (coupling != 0 && dice.chance(0.2)) has[leader] = true;
    if (dice.chance(std::abs(coupling))) has[leader + 1] = has[leader] == (coupling > 0);
    std::vector<std::uint32_t> words;
    for (std::uint32_t keyword = 0; keyword < keywords; ++keyword) {
      if (has[keyword]) words.push_back(keyword);
    }
    const int known_nodes = std::min(nodes, 1 + 2 * nodes * record / count);
    const auto node = static_cast<std::uint32_t>(known_nodes * std::pow(dice.unit(), skew));
    add_record(records, static_cast<Time>(std::floor(clock)) * second, node, words, dice.chance(0.6));
  }
  return records;
}

}  // namespace

std::uint32_t seeds(std::uint32_t usual) {
  const char* wanted = std::getenv("CBMON_SEEDS");
  return wanted != nullptr ? std::stoi(wanted) : usual;
}

Level hundredths(int hundredths) { return {hundredths / 100.0, hundredths, -2}; }

Rule all_pairs_rule(std::uint32_t keywords, Comparison comparison, int level_in_hundredths, Extent window) {
  PairSet set;
  set.kind = PairSet::Kind::all_listed;
  for (std::uint32_t id = 0; id < keywords; ++id) set.keywords.push_back({id, fmt::format("k{}", id)});
  Rule rule;
  rule.subject = set;
  rule.comparison = comparison;
  rule.threshold = hundredths(level_in_hundredths);
  rule.window = window;
  return rule;
}

RuleSet rule_set(std::uint32_t keywords, Extent every) {
  RuleSet rules;
  rules.every = every;
  for (std::uint32_t id = 0; id < keywords; ++id) rules.schema.keywords.push_back(fmt::format("k{}", id));
  rules.schema.tests.resize(1);
  return rules;
}

void add_record(Records& records, Time time, std::uint32_t node, std::vector<std::uint32_t> words,
                bool passes) {
  std::sort(words.begin(), words.end());
  records.test_width = 1;
  records.time.push_back(time);
  records.node.push_back(node);
  records.words.insert(records.words.end(), words.begin(), words.end());
  records.word_start.push_back(static_cast<std::uint32_t>(records.words.size()));
  records.passes.push_back(passes ? 1 : 0);
}

Scenario random_scenario(std::uint32_t seed) {
  Dice dice(seed);
  const std::uint32_t keywords = dice.one_of({2, 4, 8, 150});
  const Extent every =
      dice.chance(0.25) ? Extent{Extent::Unit::records, dice.one_of({1, 7, 50})} : seconds(10);
  Scenario scenario{rule_set(keywords, every), random_stream(dice, keywords)};
  if (!every.in_records() && dice.chance(0.4)) scenario.rules.max_age = second * dice.one_of({5, 30, 125});
  for (int count = 1 + dice.below(3); count > 0; --count) {
    scenario.rules.rules.push_back(random_rule(dice, keywords, every));
  }
  return scenario;
}

}  // namespace cbmon::testing
