#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/apart_checks.hpp"
#include "tests/support/enough.hpp"
#include "tests/support/mutation.hpp"
#include "tests/support/pair_reference.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

class PairSyncsApart : public ::testing::TestWithParam<Protocol> {
 protected:
  /// Calls `check(seed, rules, records)` for the random scenarios whose ticks are in time.
  template <class Check>
  static void for_seeds(std::uint32_t count, Check check) {
    for (std::uint32_t seed = 0; seed < seeds(count) && !HasFailure(); ++seed) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed);
      const Scenario scenario = random_scenario(seed);
      if (!scenario.rules.every.in_records()) check(seed, scenario.rules, scenario.records);
    }
  }
};

TEST_P(PairSyncsApart, AgreeWithBruteForceOnEveryBackEndAndAcrossRestarts) {
  const std::vector<Backend> backends = available_backends();
  std::size_t alerts = 0;
  for_seeds(80, [&](std::uint32_t seed, const RuleSet& rules, const Records& records) {
    const std::vector<std::string> expected = reference_alerts(rules, records);
    alerts += expected.size();
    const Backend backend = backends[seed / 4 % backends.size()];
    EXPECT_EQ(run_apart(rules, records, {backend, GetParam()}, {1 + seed % 4}).alerts, expected);
    EXPECT_EQ(run_apart(rules, records, {Backend::cpu, GetParam()}, {1 + seed / 2 % 4, 5 + seed % 40}).alerts,
              expected);
  });
  EXPECT_GT(alerts, enough(1000U));
}

TEST_P(PairSyncsApart, AgreeWithBruteForceInShards) {
  for_seeds(20, [](std::uint32_t seed, const RuleSet& rules, const Records& records) {
    std::vector<std::string> expected = reference_alerts(rules, records);
    std::ranges::sort(expected);
    EXPECT_EQ(alerts_of_shards(rules, records, {Backend::cpu, GetParam()}, 2 + seed % 2, {1 + seed % 4, 60}),
              expected);
  });
}

TEST_P(PairSyncsApart, SendTheBytesThatAJoinedRunCounts) {
  for_seeds(30, [](std::uint32_t /*seed*/, const RuleSet& rules, const Records& records) {
    const auto [counted, real] = bytes_both_ways(rules, records, GetParam());
    EXPECT_EQ(real, counted);
  });
}

TEST_P(PairSyncsApart, RefuseDamagedMessagesOrGoOn) {
  std::uint32_t refusals = 0;
  for_seeds(25, [&](std::uint32_t seed, const RuleSet& rules, const Records& records) {
    refusals += count_refusals(rules, records, {Backend::cpu, GetParam()}, 1 + seed % 4, seed, 5);
  });
  EXPECT_GT(refusals, enough(30U));
}

INSTANTIATE_TEST_SUITE_P(Under, PairSyncsApart,
                         ::testing::Values(Protocol::cb, Protocol::cb_lazy, Protocol::fgm));

}  // namespace
}  // namespace cbmon::testing
