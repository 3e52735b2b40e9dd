#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "host/discovery/search.hpp"
#include "host/discovery/window_words.hpp"
#include "tests/support/enough.hpp"
#include "tests/support/outcome.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

/// Its text lasts only until the next call.
Spelling numbered_words(std::uint32_t distinct) {
  return [distinct, text = std::string()](std::uint32_t id) mutable -> std::string_view {
    return text = fmt::format("w{}", id % distinct);
  };
}

constexpr std::uint32_t distinct_words = 10'000;

/// The same records, but each word is replaced by another from time to time, and comes back later. Every
/// record also has a word of its own. With `aliases`, a word has several ids.
Records with_passing_words(const Records& records, std::uint32_t stay, bool aliases) {
  Records changed;
  for (std::uint32_t record = 0; record < records.size(); ++record) {
    const std::uint32_t first = aliases ? record % 3 * distinct_words : 0;
    std::vector<std::uint32_t> words{first + 100 + record % (distinct_words - 100)};
    for (const std::uint32_t word : records.words_of(record))
      words.push_back(first + word + 8 * ((record + 7 * word) / stay % 4));
    std::ranges::sort(words);
    add_record(changed, records.time[record], records.node[record], words, records.passed(record, 0));
  }
  return changed;
}

Outcome run_all_words(const RuleSet& rules, const Records& records, std::optional<std::size_t> spare_words) {
  const auto spelled = std::make_shared<std::vector<std::string>>();
  for (std::uint32_t id = 0; id < distinct_words; ++id) spelled->push_back(fmt::format("w{}", id));
  EngineOptions options;
  options.spare_words = spare_words;
  options.spelling = [spelled](std::uint32_t id) -> std::string_view { return spelled->at(id); };
  if (spare_words) options.spelling = numbered_words(distinct_words);
  Outcome outcome;
  Engine engine(rules, options, [&](const Alert& alert) { outcome.alerts.push_back(line_of(alert)); });
  engine.push(records);
  engine.finish();
  outcome.stats = engine.stats();
  return outcome;
}

TEST(Forgetting, ChangesNoAlert) {
  std::size_t alerts = 0;
  std::size_t runs_that_forgot = 0;
  for (std::uint32_t seed = 0; seed < seeds(300); ++seed) {
    auto [rules, records] = random_scenario(seed);
    std::erase_if(rules.rules, [](const Rule& rule) { return !needs_co_occurrence(rule); });
    if (rules.rules.empty() || rules.schema.keywords.size() > 8) continue;
    rules.schema.keywords.clear();
    rules.schema.every_word = true;
    for (Rule& rule : rules.rules) rule.subject = PairSet{PairSet::Kind::all_words, {}, {}};

    const std::uint32_t stay = 10 + seed % 70;
    const Outcome expected = run_all_words(rules, with_passing_words(records, stay, false), std::nullopt);
    const Outcome outcome = run_all_words(rules, with_passing_words(records, stay, true), 0);
    ASSERT_EQ(outcome.alerts, expected.alerts) << "seed " << seed;
    alerts += expected.alerts.size();
    runs_that_forgot += outcome.stats.messages > expected.stats.messages ? 1 : 0;
  }
  EXPECT_GT(alerts, enough(2000U));
  EXPECT_GT(runs_that_forgot, enough(50U));
}

TEST(Forgetting, IdsFollowTheWindowAndNotTheStream) {
  RuleSet rules = rule_set(0, one_second);
  rules.rules.push_back(all_pairs_rule(0, Comparison::greater, 50, seconds(10)));
  rules.rules[0].subject = PairSet{PairSet::Kind::all_words, {}, {}};
  WindowWords words(rules, numbered_words(UINT32_MAX), 5);
  for (std::uint32_t step = 0; step < 1000; ++step) {
    const auto records = std::make_shared<Records>();
    add_record(*records, step * second, 0, {step});
    const Tick tick = words.rename({(step + 1) * second, 0, 1, records});
    const std::uint32_t id = tick.records->words.front();
    ASSERT_LE(id, 2 * 10 + 5U);
    ASSERT_EQ(words.word(id), fmt::format("w{}", step));
    if (words.overgrown()) words.forget(tick.at, {}, {});
  }
}

}  // namespace
}  // namespace cbmon::testing
