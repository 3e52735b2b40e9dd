#include "tests/support/apart.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "cbmon/error.hpp"
#include "host/discovery/search.hpp"
#include "host/engine/coordinator_half.hpp"
#include "host/engine/site_half.hpp"
#include "tests/support/enough.hpp"
#include "tests/support/mutation.hpp"
#include "tests/support/pair_reference.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr std::array forwarding_protocols{Protocol::forward, Protocol::automatic};

/// Calls `check(seed, rules, records)` for the random scenarios whose ticks are in time.
template <class Check>
void for_each_scenario(std::uint32_t count, Check check) {
  for (std::uint32_t seed = 0; seed < seeds(count) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(::testing::Message() << "seed " << seed);
    const Scenario scenario = random_scenario(seed);
    if (!scenario.rules.every.in_records()) check(seed, scenario.rules, scenario.records);
  }
}

TEST(Apart, SitesGiveTheAlertsOfBruteForceAlsoAcrossRestarts) {
  std::size_t alerts = 0;
  for_each_scenario(150, [&](std::uint32_t seed, const RuleSet& rules, const Records& records) {
    const std::vector<std::string> expected = reference_alerts(rules, records);
    alerts += expected.size();
    for (const Protocol protocol : forwarding_protocols) {
      for (const std::uint32_t restart_every : {0U, 5 + seed % 40}) {
        EXPECT_EQ(run_apart(rules, records, {Backend::cpu, protocol}, {1 + seed % 5, restart_every}).alerts,
                  expected)
            << name_of(protocol) << ", restart every " << restart_every;
      }
    }
  });
  EXPECT_GT(alerts, enough(2000U));
}

TEST(Apart, TheStatsHoldTheRealBytesAndWhatOnlySitesKnow) {
  for_each_scenario(60, [](std::uint32_t seed, const RuleSet& rules, const Records& records) {
    const std::uint32_t sites = 1 + seed % 5;
    std::vector<std::size_t> sizes;
    const auto measure = [&](const Payload& message) { sizes.push_back(message.size()); };
    const EngineStats apart =
        run_apart(rules, records, {Backend::cpu, Protocol::forward}, {sites, 0, measure}).stats;
    sizes.resize(sizes.size() - sites);  // the summaries
    EXPECT_EQ(apart.messages, sizes.size());
    EXPECT_EQ(apart.bytes, std::accumulate(sizes.begin(), sizes.end(), 16 * sizes.size()));
    EXPECT_EQ(apart.forward_bytes, apart.bytes);

    const EngineStats joined = run_engine(rules, records, {Backend::cpu, Protocol::forward}).stats;
    EXPECT_EQ(apart.records, joined.records);
    EXPECT_EQ(apart.ticks, joined.ticks);
    EXPECT_EQ(apart.work.updates, joined.work.updates);
    EXPECT_EQ(apart.unseen_keywords, joined.unseen_keywords);
    EXPECT_EQ(apart.undefined_rules, joined.undefined_rules);
  });
}

TEST(Apart, DamagedPanesRecordsAndNewsAreReadOrRefused) {
  std::uint32_t refused = 0;
  for_each_scenario(40, [&](std::uint32_t seed, RuleSet rules, const Records& records) {
    refused += count_refusals(rules, records, {Backend::cpu, Protocol::forward}, 1 + seed % 4, seed, 15);
    std::erase_if(rules.rules, [](const Rule& rule) { return !needs_co_occurrence(rule); });
    rules.schema.every_word = true;
    for (Rule& rule : rules.rules) rule.subject = PairSet{PairSet::Kind::all_words, {}, {}};
    refused += count_refusals(rules, records, {}, 1 + seed % 4, seed, 15);
  });
  EXPECT_GT(refused, enough(300U));
}

TEST(Apart, AMalformedMessageNamesItsSite) {
  RuleSet rules = rule_set(2, one_second);
  rules.rules.push_back(all_pairs_rule(2, Comparison::greater, 50, seconds(5)));
  CoordinatorHalf coordinator(rules, {}, 0, {"east", "west"}, [](const Alert&) {});
  const std::array<Payload, 2> reports{Payload{}, Payload{0x7F}};
  EXPECT_THAT([&] { (void)coordinator.step(second, reports); },
              ::testing::Throws<MalformedMessage>(::testing::Field(&MalformedMessage::site, 1U)));
}

/// Two sites that each have a record of the node "edge-1".
void report_one_name_twice(const RuleSet& rules) {
  Records records;
  add_record(records, 0, 0, {0, 1});
  std::array<Payload, 2> reports;
  for (Payload& report : reports) {
    report = SiteHalf(rules, {Backend::cpu, Protocol::forward}, 0, [](std::uint32_t) {
               return "edge-1";
             }).observe(second, records);
  }
  CoordinatorHalf coordinator(rules, {Backend::cpu, Protocol::forward}, 0, {"east", "west"},
                              [](const Alert&) {});
  EXPECT_TRUE(coordinator.step(second, reports).decided);
}

TEST(Apart, ANodeAtTwoSitesIsRefusedOnlyWhereThatCouldChangeAnAlert) {
  RuleSet rules = rule_set(2, one_second);
  rules.rules.push_back(all_pairs_rule(2, Comparison::greater, 50, seconds(5)));
  report_one_name_twice(rules);

  const auto names_all =
      ThrowsMessage<UsageError>(AllOf(HasSubstr("edge-1"), HasSubstr("east"), HasSubstr("west")));
  rules.rules[0].min_nodes = 2;
  EXPECT_THAT([&] { report_one_name_twice(rules); }, names_all);
  rules.rules[0].min_nodes = 0;
  rules.rules[0].window = {Extent::Unit::records, 5};
  EXPECT_THAT([&] { report_one_name_twice(rules); }, names_all);
}

TEST(Apart, RefusesTicksInRecordsAndProtocolsForComparison) {
  RuleSet rules = rule_set(2, one_second);
  EXPECT_THAT(
      [&] {
        SiteHalf(rules, {Backend::cpu, Protocol::naive}, 0, nullptr);
      },
      ThrowsMessage<UsageError>(HasSubstr("use --protocol auto")));
  rules.every = {Extent::Unit::records, 10};
  EXPECT_THAT([&] { SiteHalf(rules, {}, 0, nullptr); },
              ThrowsMessage<UsageError>(HasSubstr("give a duration")));
}

}  // namespace
}  // namespace cbmon::testing
