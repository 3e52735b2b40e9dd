#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/discovery/groups.hpp"
#include "host/discovery/search.hpp"
#include "tests/support/apart.hpp"
#include "tests/support/pair_reference.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

PairSet all_of(const std::vector<std::string>& keywords) {
  PairSet set;
  set.kind = PairSet::Kind::all_listed;
  for (std::uint32_t id = 0; id < keywords.size(); ++id) set.keywords.push_back({id, keywords[id]});
  // Not the order of the ids, so that a mix-up of the two shows.
  std::sort(set.keywords.begin(), set.keywords.end(),
            [](const Keyword& x, const Keyword& y) { return x.spelling < y.spelling; });
  return set;
}

/// Runs random scenarios whose rules have been turned into searches by `widen`.
template <class Widen>
void expect_brute_force_alerts(Widen widen) {
  std::size_t alerts = 0;
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    auto [rules, records] = random_scenario(seed);
    std::erase_if(rules.rules, [](const Rule& rule) { return !needs_co_occurrence(rule); });
    if (rules.rules.empty() || rules.schema.keywords.size() > 8) continue;
    std::reverse(rules.schema.keywords.begin(), rules.schema.keywords.end());
    for (Rule& rule : rules.rules) rule.subject = all_of(rules.schema.keywords);
    const std::vector<std::string> expected = reference_alerts(rules, records);
    alerts += expected.size();

    widen(rules);
    ASSERT_TRUE(is_discovery(rules.rules.front()));
    for (const Backend backend : available_backends()) {
      const Outcome outcome = run_engine(rules, records, {backend, Protocol::automatic});
      ASSERT_EQ(outcome.alerts, expected) << "seed " << seed << " on " << name_of(backend);
      ASSERT_EQ(outcome.stats.backend, backend);
    }
    if (rules.every.in_records()) continue;
    const Outcome apart = run_apart(rules, records, {}, {1 + seed % 4, seed % 3 == 0 ? 20U : 0U});
    ASSERT_EQ(apart.alerts, expected) << "apart, seed " << seed;
    ASSERT_EQ(apart.stats.bytes, apart.stats.forward_bytes);
  }
  EXPECT_GT(alerts, 2000U);
}

TEST(Discovery, AllWordsGiveTheAlertsOfBruteForceOnEveryBackEnd) {
  expect_brute_force_alerts([](RuleSet& rules) {
    rules.schema.every_word = true;
    for (Rule& rule : rules.rules) rule.subject = PairSet{PairSet::Kind::all_words, {}, {}};
  });
}

TEST(Discovery, ALongListGivesTheAlertsOfBruteForce) {
  expect_brute_force_alerts([](RuleSet& rules) {
    for (int unused = 0; unused < 1000; ++unused)
      rules.schema.keywords.push_back(fmt::format("k{}x{}", unused % 8, unused));
    for (Rule& rule : rules.rules) rule.subject = all_of(rules.schema.keywords);
  });
}

TEST(Discovery, SitesSpellWordsOutAndAlertsOutliveTheCoordinatorsIds) {
  RuleSet rules = rule_set(0, one_second);
  rules.schema.every_word = true;
  rules.rules.push_back(all_pairs_rule(0, Comparison::greater, 50, seconds(4)));
  rules.rules[0].subject = PairSet{PairSet::Kind::all_words, {}, {}};
  rules.rules[0].min_together = 3;
  rules.rules[0].keep_firing_for = 10 * second;
  // More words than a site has codes for. Now and then two keep occurring together.
  Records records;
  for (std::uint32_t record = 0; record < 300'000; ++record) {
    const std::uint32_t topic = 1'000'000 + record / 10'000 * 2;
    add_record(records, record * second / 2000, record % 2,
               record % 501 == 0 ? std::vector{topic, topic + 1} : std::vector{record});
  }
  std::map<std::uint32_t, std::string> words;
  EngineOptions options;
  options.spelling = [&](std::uint32_t word) -> std::string_view {
    return words[word] = fmt::format("w{}", word);
  };
  const std::vector<std::string> expected = run_engine(rules, records, options).alerts;
  ASSERT_GT(expected.size(), 50U);
  EXPECT_EQ(run_apart(rules, records, options, {2}).alerts, expected);
  EXPECT_EQ(run_apart(rules, records, options, {2, 7}).alerts, expected);
}

TEST(Discovery, AnotherRulesPhraseIsNoWord) {
  RuleSet rules = rule_set(0, one_second);
  rules.schema.keywords = {"new york", "c++", "york", "new"};
  rules.schema.every_word = true;
  rules.rules.push_back(all_pairs_rule(0, Comparison::greater, 50, one_second));
  rules.rules[0].subject = PairSet{PairSet::Kind::all_words, {}, {}};
  Records records;
  add_record(records, 0, 0, {0, 1, 2, 3});
  add_record(records, 0, 0, {});
  EXPECT_THAT(run_engine(rules, records, {}).alerts, ::testing::ElementsAre(HasSubstr("new,york fires")));
}

TEST(Discovery, RefusesWhatCannotBeSparseBeyondTheLimit) {
  RuleSet rules = rule_set(20'000, one_second);
  rules.rules.push_back(all_pairs_rule(20'000, Comparison::greater, 50, one_second));
  EXPECT_EQ(run_engine(rules, {}, {}).stats.conditions, 199'990'000U);
  const auto run_under = [&](Protocol protocol) {
    return [&, protocol] { run_engine(rules, {}, {Backend::cpu, protocol}); };
  };
  EXPECT_THAT(run_under(Protocol::cb), ThrowsMessage<UsageError>(HasSubstr("use --protocol auto")));
  rules.rules[0].threshold = hundredths(-10);
  EXPECT_THAT(run_under(Protocol::automatic), ThrowsMessage<UsageError>(HasSubstr("use fewer keywords")));
}

}  // namespace
}  // namespace cbmon::testing
