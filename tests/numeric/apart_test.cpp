#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/numeric/random_rules.hpp"
#include "tests/support/apart_checks.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

/// Calls `check(seed, rules, samples, records)` for the random rules whose ticks are in time.
template <class Check>
void for_timed_rules(std::uint32_t count, Check check) {
  for (std::uint32_t seed = 0; seed < seeds(count) && !::testing::Test::HasFailure(); ++seed) {
    const std::string yaml = random_rules(seed);
    const RuleSet rules = rules_from(yaml);
    if (rules.every.in_records()) continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, yaml));
    const Samples samples = random_samples(seed, 1200);
    check(seed, rules, samples, records_of(rules.schema, samples));
  }
}

class NumericRulesApart : public ::testing::TestWithParam<Protocol> {};

TEST_P(NumericRulesApart, AgreeWithBruteForceOnEveryBackEndAndAcrossRestarts) {
  const std::vector<Backend> backends = available_backends();
  std::size_t alerts = 0;
  for_timed_rules(
      100, [&](std::uint32_t seed, const RuleSet& rules, const Samples& samples, const Records& records) {
        const std::vector<Alert> joined = monitor(rules, samples, Protocol::forward).alerts;
        expect_same(joined, brute_force(rules, samples));
        std::vector<std::string> expected(joined.size());
        std::ranges::transform(joined, expected.begin(), line_of);
        alerts += expected.size();
        const Backend backend = backends[seed / 4 % backends.size()];
        EXPECT_EQ(run_apart(rules, records, {backend, GetParam()}, {1 + seed % 4}).alerts, expected);
        EXPECT_EQ(
            run_apart(rules, records, {Backend::cpu, GetParam()}, {1 + seed / 2 % 4, 25 + seed % 40}).alerts,
            expected);
      });
  EXPECT_GT(alerts, 400U);
}

TEST_P(NumericRulesApart, SendTheBytesThatAJoinedRunCounts) {
  for_timed_rules(60, [](std::uint32_t /*seed*/, const RuleSet& rules, const Samples& /*samples*/,
                         const Records& records) {
    const auto [counted, real] = bytes_both_ways(rules, records, GetParam());
    EXPECT_EQ(real, counted);
  });
}

TEST_P(NumericRulesApart, RefuseDamagedMessagesOrGoOn) {
  int refusals = 0;
  for_timed_rules(
      100, [&](std::uint32_t seed, const RuleSet& rules, const Samples& /*samples*/, const Records& records) {
        refusals += refuses_damage(rules, records, GetParam(), seed, 20) ? 1 : 0;
      });
  EXPECT_GT(refusals, 30);
}

INSTANTIATE_TEST_SUITE_P(Under, NumericRulesApart,
                         ::testing::Values(Protocol::forward, Protocol::automatic, Protocol::cb,
                                           Protocol::cb_lazy, Protocol::fgm));

TEST(NumericAutoApart, KeepsToItsBudgetAndOftenSavesMuch) {
  int quiet_runs = 0;
  for_timed_rules(
      150, [&](std::uint32_t seed, const RuleSet& rules, const Samples& /*samples*/, const Records& records) {
        const MonitorStats stats =
            run_apart(rules, records, {Backend::cpu, Protocol::automatic}, {1 + seed % 4}).stats;
        EXPECT_LE(stats.bytes, stats.forward_bytes + stats.forward_bytes / 20 + 64 * stats.nodes);
        quiet_runs += 3 * stats.bytes < 2 * stats.forward_bytes ? 1 : 0;
      });
  EXPECT_GT(quiet_runs, 5);
}

}  // namespace
}  // namespace cbmon::testing
