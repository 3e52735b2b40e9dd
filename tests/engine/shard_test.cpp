#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "cbmon/error.hpp"
#include "host/discovery/search.hpp"
#include "tests/support/apart.hpp"
#include "tests/support/pair_reference.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Runs each of `count` shards, every other one apart and each under the next of `protocols`, and expects
/// `whole` of them together.
void expect_whole(const RuleSet& rules, const Records& records, std::uint32_t count,
                  const std::vector<Protocol>& protocols, std::vector<std::string> whole) {
  std::vector<std::string> alerts;
  std::uint64_t conditions = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    EngineOptions options{Backend::cpu, protocols[index % protocols.size()]};
    options.shard = {index, count};
    const bool apart = index % 2 == 1 && !rules.every.in_records() && !tests_every_cell(options.protocol);
    const Outcome outcome =
        apart ? run_apart(rules, records, options, {2, 25}) : run_engine(rules, records, options);
    alerts.insert(alerts.end(), outcome.alerts.begin(), outcome.alerts.end());
    conditions += outcome.stats.conditions;
  }
  std::sort(alerts.begin(), alerts.end());
  std::sort(whole.begin(), whole.end());
  EXPECT_EQ(alerts, whole);
  EXPECT_EQ(conditions, rules.conditions());
}

TEST(Shards, TogetherGiveTheAlertsOfBruteForceWhateverTheirProtocols) {
  for (std::uint32_t seed = 0; seed < seeds(60); ++seed) {
    SCOPED_TRACE(::testing::Message() << "seed " << seed);
    const auto [rules, records] = random_scenario(seed);
    expect_whole(rules, records, 2 + seed % 4, {Protocol::forward, Protocol::automatic, Protocol::cb},
                 reference_alerts(rules, records));
  }
}

TEST(Shards, SplitThePairsThatAreSearchedFor) {
  std::size_t alerts = 0;
  for (std::uint32_t seed = 0; seed < seeds(100); ++seed) {
    SCOPED_TRACE(::testing::Message() << "seed " << seed);
    auto [rules, records] = random_scenario(seed);
    std::erase_if(rules.rules, [](const Rule& rule) { return !needs_co_occurrence(rule); });
    rules.schema.every_word = seed % 2 == 0;
    for (std::size_t id = rules.schema.keywords.size(); id < 800; ++id)
      rules.schema.keywords.push_back(fmt::format("k{}", id));
    for (Rule& rule : rules.rules) {
      rule.subject = rules.schema.every_word
                         ? PairSet{PairSet::Kind::all_words, {}, {}}
                         : all_pairs_rule(800, Comparison::greater, 0, one_second).subject;
    }
    const std::vector<std::string> whole = run_engine(rules, records, {}).alerts;
    alerts += whole.size();
    expect_whole(rules, records, 2 + seed % 3, {Protocol::automatic}, whole);
  }
  EXPECT_GT(alerts, 1000U);
}

TEST(Shards, EachDoesAboutItsPartOfTheWork) {
  Records records;
  std::vector<std::uint32_t> words(400);
  std::iota(words.begin(), words.end(), 0U);
  add_record(records, 0, 0, words);
  for (const std::uint32_t keywords : {400, 800}) {  // listed, and searched for
    RuleSet rules = rule_set(keywords, one_second);
    rules.rules.push_back(all_pairs_rule(keywords, Comparison::greater, 50, one_second));
    EngineOptions options;
    const std::uint64_t whole = run_engine(rules, records, options).stats.work.updates;
    for (std::uint32_t index = 0; index < 4; ++index) {
      options.shard = {index, 4};
      EXPECT_NEAR(static_cast<double>(run_engine(rules, records, options).stats.work.updates) /
                      static_cast<double>(whole),
                  0.25, 0.02);
    }
  }
}

TEST(Shards, RefuseTheSavedAlertOfAnother) {
  RuleSet rules = rule_set(2, one_second);
  rules.rules.push_back(all_pairs_rule(2, Comparison::greater, 50, one_second));
  const ConditionStates saved{{ConditionKey(0, 0, 1), AlertState(true, true, 0, never)}};
  int refusals = 0;
  for (std::uint32_t index = 0; index < 3; ++index) {
    EngineOptions options;
    options.shard = {index, 3};
    try {
      const Engine engine(rules, options, nullptr, saved);
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), HasSubstr("keep --shard as it was"));
      ++refusals;
    }
  }
  EXPECT_EQ(refusals, 2);
}

TEST(Shards, AreTypedFromOneOrFromZero) {
  EXPECT_EQ(parse_shard("1/3"), (Shard{0, 3}));
  EXPECT_EQ(parse_shard("3/3"), (Shard{2, 3}));
  EXPECT_EQ(parse_shard("0/3"), (Shard{2, 3}));
  for (const char* text : {"", "2", "4/3", "1/0", "-1/3", "1/3x", "1/2/3", "1/5000"})
    EXPECT_THAT([&] { (void)parse_shard(text); }, ThrowsMessage<UsageError>(HasSubstr("such as 2/4")))
        << text;
}

}  // namespace
}  // namespace cbmon::testing
