#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "tests/functions/subject.hpp"

namespace cbmon::numeric {
namespace {

using Side = Bound::Side;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  double normal() { return std::normal_distribution<double>()(random_); }
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  std::size_t below(std::size_t count) { return random_() % count; }

  /// Records whose fields have random means, spreads and correlations.
  Rows rows(std::size_t count) {
    std::array<Row, 5> mix{};
    for (Row& row : mix) {
      const double scale = std::exp(normal());
      for (double& weight : row) weight = scale * normal();
    }
    Rows rows(count, mix[4]);
    for (Row& row : rows) {
      for (std::size_t source = 0; source < 4; ++source) {
        const double draw = normal();
        for (std::size_t i = 0; i < 4; ++i) row[i] += draw * mix[source][i];
      }
    }
    return rows;
  }

  std::string formula(int depth) {
    constexpr std::array leaves{"mean(x)", "mean(y)", "mean(z)", "mean(x)", "mean(y)",
                                "mean(z)", "mean(w)", "2",       "0.3",     "mean(x * y)"};
    constexpr std::array others{"variance(x)", "correlation(x, y)", "cosine([x, y], [z, w])"};
    constexpr std::array shapes{"({0} + {1})",
                                "({0} - {1})",
                                "({0} * {1})",
                                "({0} / {1})",
                                "({0} + {1})",
                                "({0} * {1})",
                                "({0})^2",
                                "({0})^3",
                                "sqrt({0})",
                                "exp({0} / 4)",
                                "log({0})",
                                "sin({0})",
                                "cos({0})",
                                "abs({0})",
                                "min({0}, {1})",
                                "max({0}, {1})",
                                "(-{0})",
                                "abs({0})^{1}",
                                "interpolate({0}, [-1, 0, 2], [3, -1, 1])"};
    if (depth == 0) return below(20) == 0 ? others[below(others.size())] : leaves[below(leaves.size())];
    const std::string first = formula(depth - 1);
    const std::string second = formula(static_cast<int>(below(depth)));
    return fmt::format(fmt::runtime(shapes[below(shapes.size())]), first, second);
  }

 private:
  std::mt19937_64 random_;
};

Rows blend(const Rows& from, const Rows& to, double share) {
  Rows rows = to;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t i = 0; i < 4; ++i) {
      rows[r][i] = std::round(((1 - share) * from[r % from.size()][i] + share * to[r][i]) * 1e6) / 1e6;
    }
  }
  return rows;
}

// Walks from the reference towards random data as far as the zone allows, and judges the value there.
void expect_sound(const Subject& subject, const Zone& zone, const Rows& rows, Bound bound,
                  bool must_be_defined, Dice& dice) {
  const Rows far = dice.rows(rows.size() * (1 + dice.below(2)));
  double inside = 0;
  for (double step = 4; step > 1e-4; step /= 2) {
    if (zone.phi(subject.point(blend(rows, far, inside + step))) < 0) inside += step;
  }
  if (inside == 0) return;
  const std::optional<double> value = subject.value(blend(rows, far, inside)).value;
  if (value) {
    EXPECT_LT(bound.sign() * *value, bound.sign() * bound.level);
  } else {
    EXPECT_FALSE(must_be_defined);
  }
}

// On points that no records have, as a node's test point may be.
void expect_convex(const Zone& zone, const std::vector<double>& reference, Dice& dice) {
  const double spread = std::exp(dice.between(-5, 1));
  std::vector<double> a = reference;
  std::vector<double> b = reference;
  std::vector<double> sum = reference;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    a[i] += spread * dice.normal() * (1 + std::abs(reference[i]));
    b[i] += spread * dice.normal() * (1 + std::abs(reference[i]));
    sum[i] = a[i] + b[i];
  }
  const double slack = 1e-6 * (1 + std::abs(zone.phi(a)) + std::abs(zone.phi(b)));
  EXPECT_LE(zone.phi(sum), zone.phi(a) + zone.phi(b) + slack);
}

enum class Found : std::uint8_t { no_value, no_zone, zone };

Found check_a_zone(const Subject& subject, Dice& dice, double roughness) {
  const Rows drawn = dice.rows(6 + dice.below(6));
  const Rows rows = blend(drawn, drawn, 0);
  const std::optional<double> value = subject.value(rows).value;
  if (!value) return Found::no_value;
  Bound bound{dice.below(2) == 0 ? Side::below : Side::above};
  bound.level = *value + bound.sign() * std::exp(dice.between(-6, 0.5)) * std::max(std::abs(*value), 1.0);
  const bool must_be_defined = dice.below(2) == 0;
  std::vector<double> reference = subject.point(rows);
  for (double& sum : reference) sum *= 1 + roughness * dice.normal();
  const std::optional<Zone> zone = subject.function().zone(reference, bound, must_be_defined);
  if (!zone) return Found::no_zone;
  EXPECT_NEAR(zone->phi(reference), -1, 1e-9);
  for (int i = 0; i < 4; ++i) {
    expect_sound(subject, *zone, rows, bound, must_be_defined, dice);
    expect_convex(*zone, reference, dice);
  }
  return Found::zone;
}

class ZoneOf : public testing::TestWithParam<const char*> {};

TEST_P(ZoneOf, IsSoundAndConvexAndHoldsItsReference) {
  const Subject subject(GetParam());
  for (int seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    EXPECT_NE(check_a_zone(subject, dice, 0), Found::no_zone);
    check_a_zone(subject, dice, 0.03);  // any reference must be sound
  }
}

INSTANTIATE_TEST_SUITE_P(
    EachFunction, ZoneOf,
    testing::Values("mean(x)", "variance(x)", "correlation(x, y)", "inner_product([x, y], [z, w])",
                    "inner_product([1000 * x, 1000 * y], [z, w])", "cosine([x, y], [z, w])",
                    "pca_score([x, y, z, w], 1)", "pca_score([x, y, z, w], 2)", "pca_score([x, y, z], 2)",
                    "mean(x)^2 + 10*sin(mean(x))", "mean(x) * mean(y) - mean(z)", "mean(x) / mean(y)",
                    "abs(correlation(x, y))", "sqrt(variance(x)) / mean(y)", "abs(mean(x) - mean(y))",
                    "max(interpolate(mean(x), [-2, 0, 3], [0, 50, 100]), 20 * mean(y))"));

TEST(Zone, OfARandomFormulaIsSoundAndConvex) {
  std::array<int, 3> found{};
  for (int seed = 0; seed < 1500 && !HasFailure(); ++seed) {
    Dice dice(seed);
    const std::string formula = dice.formula(1 + seed % 4);
    if (formula.find("(x") == std::string::npos) continue;
    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << formula);
    ++found[static_cast<std::size_t>(check_a_zone(Subject(formula), dice, 0))];
  }
  EXPECT_GT(found[static_cast<std::size_t>(Found::zone)], 500);
  EXPECT_LT(found[static_cast<std::size_t>(Found::no_zone)], 10);
}

bool inside(const Subject& subject, const std::optional<Zone>& zone, const Rows& rows) {
  return zone && zone->phi(subject.point(rows)) < 0;
}

TEST(Zone, StopsAtANarrowBump) {
  const Subject bump("0.1*mean(x)^2 + exp(-((mean(x) - 0.5) / 0.02)^2)");
  const std::optional<Zone> zone = bump.function().zone(bump.point({{0}}), {Side::below, 0.5}, false);
  EXPECT_TRUE(inside(bump, zone, {{-2}}));
  EXPECT_TRUE(inside(bump, zone, {{0.45}}));
  EXPECT_FALSE(inside(bump, zone, {{0.5}}));
  EXPECT_FALSE(inside(bump, zone, {{0.8}}));  // safe itself, but not its average with 0.2
}

TEST(Zone, StopsAtANarrowBumpInTwoVariables) {
  const Subject bump("0.1*mean(y) + exp(-((mean(x) + mean(y) - 0.5) / 0.02)^2)");
  const std::optional<Zone> zone = bump.function().zone(bump.point({{0, 0}}), {Side::below, 0.5}, false);
  EXPECT_TRUE(inside(bump, zone, {{0.05, 0.05}}));
  for (int i = -10; i <= 10; ++i) EXPECT_FALSE(inside(bump, zone, {{0.5 - i * 0.1, i * 0.1}}));
}

TEST(Zone, OfOneVariableIsNearlyTheWholeSafeStretch) {
  const Subject wave("mean(x)^2 + 10*sin(mean(x))");  // below 9 from -3.01 to 0.94
  const std::optional<Zone> zone = wave.function().zone(wave.point({{-1}}), {Side::below, 9}, false);
  EXPECT_TRUE(inside(wave, zone, {{-3.0}}));
  EXPECT_TRUE(inside(wave, zone, {{0.85}}));
  EXPECT_FALSE(inside(wave, zone, {{0.96}}));
}

TEST(Zone, DoesNotExistAtATieOrAPole) {
  const Subject mean("mean(x)");
  EXPECT_FALSE(mean.function().zone(mean.point({{0.3}}), {Side::below, 0.3}, false));
  const Subject inverse("1 / mean(x)");
  EXPECT_FALSE(inverse.function().zone(inverse.point({{0}}), {Side::below, 1}, false));
}

TEST(Zone, KeepsTheCountOnItsSideOfTheMinimum) {
  const Subject mean("mean(x)", 3);
  const std::optional<Zone> few = mean.function().zone(mean.point({}), {Side::below, 1}, false);
  EXPECT_TRUE(inside(mean, few, {{5}, {5}}));
  EXPECT_FALSE(inside(mean, few, {{5}, {5}, {5}}));
  const std::optional<Zone> enough = mean.function().zone(mean.point(Rows(9, {5})), {Side::above, 1}, true);
  EXPECT_TRUE(inside(mean, enough, {{5}, {5}, {5}}));
  EXPECT_FALSE(inside(mean, enough, {{5}, {5}}));
}

TEST(Zone, OfAFiringRuleExcludesARecordWithoutAValue) {
  const Subject mean("mean(1 / x)");
  const std::optional<Zone> zone = mean.function().zone(mean.point({{1}, {1}}), {Side::above, -1}, true);
  EXPECT_TRUE(inside(mean, zone, {{1}, {2}}));
  EXPECT_FALSE(inside(mean, zone, {{1}, {0}}));
}

}  // namespace
}  // namespace cbmon::numeric
