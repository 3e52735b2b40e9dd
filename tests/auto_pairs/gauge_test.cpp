#include "host/auto_pairs/gauge.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/pair_streams.hpp"

namespace cbmon::auto_pairs {
namespace {

PairTable operator+(const PairTable& x, const PairTable& y) {
  return {x.records + y.records, x.a + y.a, x.b + y.b, x.both + y.both};
}

/// Its cells are often 0, and of very different sizes.
PairTable random_table(std::mt19937& random) {
  const auto cell = [&](std::uint32_t bits) -> std::int64_t { return random() % (1U << random() % bits); };
  const std::int64_t both = cell(8);
  const std::int64_t only_a = cell(8);
  const std::int64_t only_b = cell(8);
  return {both + only_a + only_b + cell(14), both + only_a, both + only_b, both};
}

TEST(Gauge, CertifiesOnlyWhatIsTrueOfThePooledCounts) {
  std::mt19937 random(1);
  std::array<int, 2> certified{};
  for (int trial = 0; trial < 400'000; ++trial) {
    Rule rule;
    rule.comparison = static_cast<Comparison>(random() % 4);
    rule.threshold = testing::hundredths(std::array{-100, -50, -5, 0, 5, 25, 50, 100, 120}[random() % 9]);
    rule.min_count = random() % 3 * 20;
    const std::array parts{random_table(random), random_table(random), random_table(random)};
    const PairTable pooled = parts[0] + parts[1] + parts[2];

    Watch watch;
    if (!has_implicit_watch(rule) || random() % 3 != 0) {
      const bool holding = random() % 2 == 0;
      watch = {Watch::Kind::bounded, holding, false,
               ratio_code(rule, holding, random() % 2 == 0 ? pooled : parts[0])};
    }
    const std::optional<Gauge> gauge = Gauge::make(rule, watch);
    if (!gauge) continue;
    // A bound that was given for other counts, as after a tick.
    const Bound old = gauge->bound_for(random() % 2 == 0 ? parts[2] : random_table(random));
    if (!gauge->certifies(parts[0], gauge->bound_for(parts[1]) + gauge->revise(old, parts[2]))) continue;
    ++certified[watch.holding ? 1 : 0];
    ASSERT_EQ(comparison_holds(rule, false, pooled), watch.holding) << "trial " << trial;
  }
  EXPECT_GT(certified[0], 20'000);
  EXPECT_GT(certified[1], 10'000);
}

}  // namespace
}  // namespace cbmon::auto_pairs
