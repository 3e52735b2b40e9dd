#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <tuple>

#include "kernels/cpu/vector_unit.hpp"
#include "tests/support/outcome.hpp"
#include "tests/support/pair_reference.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

auto counts_of(const EngineStats& stats) {
  return std::tuple(stats.messages, stats.bytes, stats.forward_bytes, stats.ticks, stats.work.updates,
                    stats.work.checks, stats.work.violations, stats.work.syncs, stats.work.false_alarms);
}

TEST(Exactness, EveryProtocolAndBackEndGivesTheAlertsOfBruteForce) {
  std::size_t alerts = 0;
  for (std::uint32_t seed = 0; seed < seeds(120); ++seed) {
    const auto [rules, records] = random_scenario(seed);
    const std::vector<std::string> expected = reference_alerts(rules, records);
    alerts += expected.size();
    const std::uint64_t forward_bytes =
        run_engine(rules, records, {Backend::cpu, Protocol::forward}).stats.bytes;
    for (const Protocol protocol : exact_protocols) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", " << name_of(protocol));
      const Outcome on_cpu = run_engine(rules, records, {Backend::cpu, protocol});
      ASSERT_EQ(on_cpu.alerts, expected);
      ASSERT_EQ(on_cpu.stats.forward_bytes, forward_bytes);
      for (const Backend backend : available_backends()) {
        if (backend == Backend::cpu || seed % 3 != 0) continue;
        const Outcome on_device = run_engine(rules, records, {backend, protocol});
        ASSERT_EQ(on_device.alerts, expected) << name_of(backend);
        ASSERT_EQ(counts_of(on_device.stats), counts_of(on_cpu.stats)) << name_of(backend);
      }
    }
  }
  EXPECT_GT(alerts, 20 * seeds(120));
}

/// Long windows and a correlation that crosses the threshold slowly, so that zones, and not syncs, carry
/// the result for most of the time.
Scenario slow_wave(std::uint32_t seed, std::uint32_t keywords, std::uint32_t nodes) {
  Scenario scenario{rule_set(keywords, {Extent::Unit::time, 40 * second}), {}};
  const Extent window{Extent::Unit::time, 4000 * second};
  for (const int level : {-10, 15, 35}) {
    const Comparison comparison = (seed + level) % 2 == 0 ? Comparison::greater : Comparison::less;
    scenario.rules.rules.push_back(all_pairs_rule(keywords, comparison, level, window));
  }
  std::mt19937 random(seed);
  const auto chance = [&](double probability) {
    return static_cast<double>(random()) < probability * 0x1p32;
  };
  for (int record = 0; record < 16000; ++record) {
    const double coupling = 0.2 + 0.7 * std::sin(record / 1500.0 + seed);
    std::vector<std::uint32_t> words;
    bool has = false;
    for (std::uint32_t keyword = 0; keyword < keywords; ++keyword) {
      const bool follows = keyword % 2 == 1 && chance(std::abs(coupling));
      has = follows ? (coupling > 0 ? has : !has && chance(0.3)) : chance(0.1 + 0.05 * (keyword % 5));
      if (has) words.push_back(keyword);
    }
    add_record(scenario.records, record * second, static_cast<std::uint32_t>(random() % nodes), words);
  }
  return scenario;
}

TEST(Exactness, ZonesKeepNodesSilentAndMissNoCrossing) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    const auto [rules, records] = slow_wave(seed, 4, 2 + 3 * seed);
    const std::vector<std::string> expected = reference_alerts(rules, records);
    ASSERT_GT(expected.size(), 10U);
    for (const Protocol protocol : exact_protocols) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", " << name_of(protocol));
      const Outcome outcome = run_engine(rules, records, {Backend::cpu, protocol});
      EXPECT_EQ(outcome.alerts, expected);
      EXPECT_LT(outcome.stats.work.syncs, outcome.stats.ticks * outcome.stats.conditions / 5);
    }
  }
}

TEST(Exactness, ThePublishedZonesAreSoundToo) {
  for (std::uint32_t seed = 0; seed < seeds(60); ++seed) {
    const auto [rules, records] = seed < 4 ? slow_wave(seed, 4, 3) : random_scenario(seed);
    EXPECT_EQ(run_engine(rules, records, {Backend::cpu, Protocol::cb_paper}).alerts,
              reference_alerts(rules, records))
        << "seed " << seed;
  }
}

TEST(Exactness, SpheresAndBoundsSyncMoreOftenThanATestOfTheFunctionItself) {
  const auto [rules, records] = slow_wave(2, 6, 8);
  const auto syncs = [&, &rules = rules, &records = records](Protocol protocol) {
    return run_engine(rules, records, {Backend::cpu, protocol}).stats.work.syncs;
  };
  EXPECT_GT(syncs(Protocol::gm), syncs(Protocol::rlv));
  EXPECT_GT(syncs(Protocol::cb_paper), syncs(Protocol::rlv));
  EXPECT_EQ(run_engine(rules, records, {Backend::cpu, Protocol::gm}).alerts,
            reference_alerts(rules, records));
}

TEST(Exactness, ThreadsVectorUnitsAndDevicesChangeNothing) {
  const auto [rules, records] = slow_wave(1, 9, 140);
  for (const Protocol protocol : {Protocol::cb, Protocol::cb_lazy}) {
    const Outcome expected = run_engine(rules, records, {Backend::cpu, protocol});
    const auto expect_same = [&, &rules = rules, &records = records](Backend backend) {
      const Outcome outcome = run_engine(rules, records, {backend, protocol});
      EXPECT_EQ(outcome.alerts, expected.alerts);
      EXPECT_EQ(counts_of(outcome.stats), counts_of(expected.stats));
    };
    for (const Backend backend : available_backends()) expect_same(backend);

    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    for (const VectorUnit unit : {VectorUnit::baseline, VectorUnit::avx2, VectorUnit::avx512}) {
      limit_vector_unit(unit);
      expect_same(Backend::cpu);
    }
  }
}

}  // namespace
}  // namespace cbmon::testing
