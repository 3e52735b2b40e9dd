#include <gtest/gtest.h>

#include <cmath>

#include "tests/functions/subject.hpp"

namespace cbmon::numeric {
namespace {

double value_of(const std::string& expression, const Rows& rows) {
  return Subject(expression).value(rows).value.value_or(NAN);
}

testing::AssertionResult undefined(const std::string& expression, const Rows& rows, Undefined reason) {
  const Outcome outcome = Subject(expression).value(rows);
  if (outcome.value) return testing::AssertionFailure() << "the value is " << *outcome.value;
  return outcome.reason == reason ? testing::AssertionSuccess()
                                  : testing::AssertionFailure() << "another reason";
}

TEST(Value, OfEachStatistic) {
  const Rows rows{{1, 2, 0, 3}, {2, 1, 4, 3}, {6, 6, 2, 3}};
  EXPECT_EQ(value_of("mean(x)", rows), 3);
  EXPECT_EQ(value_of("mean(x * y)", rows), 40.0 / 3);
  EXPECT_EQ(value_of("mean(x^2 - z)", rows), 35.0 / 3);
  EXPECT_EQ(value_of("variance(x)", rows), 14.0 / 3);
  EXPECT_EQ(value_of("correlation(x, y)", rows), 13.0 / 14);
  EXPECT_EQ(value_of("inner_product([x, y], [z, w])", rows), 15);
  EXPECT_DOUBLE_EQ(value_of("cosine([x, y], [z, w])", rows), 15 / std::sqrt(18.0 * 13));
  EXPECT_DOUBLE_EQ(value_of("pca_score([x, y], 1)", rows), 27.0 / 28);
  EXPECT_EQ(value_of("sqrt(variance(x) * 6 / 7) + max(mean(z), mean(w), 1)", rows), 5);
}

TEST(Value, InterpolationIsFlatBeyondItsEnds) {
  const std::string index = "interpolate(mean(x), [0, 35, 75], [0, 50, 100])";
  EXPECT_EQ(value_of(index, {{-3}}), 0);
  EXPECT_EQ(value_of(index, {{35}}), 50);
  EXPECT_EQ(value_of(index, {{55}}), 75);
  EXPECT_EQ(value_of(index, {{900}}), 100);
}

TEST(Value, AFieldNearABillionHasTheRightVariance) {
  const Rows rows{{1e9 - 0.9}, {1e9 + 1.1}, {1e9 - 0.9}, {1e9 + 1.1}};
  EXPECT_EQ(value_of("variance(x)", rows), 1);
  EXPECT_EQ(value_of("mean(x * x) - mean(x)^2", rows), 1);
}

TEST(Value, AnExpiredOutlierLeavesNoTrace) {
  const Subject variance("variance(x)");
  for (const double outlier : {1e9, 1e15, -1.2345678901234567e300, 5e-324}) {
    Sums sums = variance.sums({{outlier}, {5}, {5}});
    sums += variance.sums({{5}});
    sums -= variance.sums({{outlier}});
    EXPECT_EQ(variance.function().value(variance.totals(sums)).value, 0) << outlier;
  }
}

TEST(Value, ReadingsOfAnyMagnitudeCount) {
  EXPECT_EQ(value_of("mean(x)", {{1e300}, {3e-40}, {-1e300}}), 1e-40);
  EXPECT_EQ(value_of("correlation(x, y)", {{1e-200, 2e200}, {2e-200, 4e200}, {4e-200, 8e200}}), 1);
  EXPECT_EQ(value_of("pca_score([x, y], 1)", {{1e200, 2e200}, {2e200, 4e200}}), 1);
}

TEST(Value, PerfectCorrelationIsExactlyOne) {
  EXPECT_EQ(value_of("correlation(x, y)", {{1, 2}, {2, 4}, {3, 6}}), 1);
  EXPECT_EQ(value_of("correlation(x, y)", {{0.1, -0.7}, {0.2, -1.4}, {0.3, -2.1}}), -1);
}

TEST(Value, ConstantDataIsUndefined) {
  const Rows rows{{3, 0.7}, {70000, 0.7}, {1, 0.7}, {4, 0.7}};
  EXPECT_TRUE(undefined("correlation(x, y)", rows, Undefined::constant));
  EXPECT_TRUE(undefined("pca_score([y, z], 1)", rows, Undefined::constant));
  EXPECT_TRUE(undefined("cosine([x, y], [z, w])", rows, Undefined::domain));
  EXPECT_TRUE(undefined("min(1, log(variance(y)))", rows, Undefined::domain));
}

TEST(Value, OneRecordWithoutAValueUndefinesTheMean) {
  EXPECT_TRUE(undefined("mean(log(x))", {{1}, {0}}, Undefined::domain));
  EXPECT_EQ(value_of("mean(log(x) + y)", {{1, 2}, {0, NAN}}), 2);
}

TEST(Value, ARecordThatLacksAFieldIsLeftOutOfTheWholeRule) {
  const Rows rows{{1, 1}, {100, NAN}, {3, 5}};
  EXPECT_EQ(value_of("mean(x) + mean(y)", rows), 5);
  const Outcome outcome = Subject("mean(y)", 3).value(rows);
  EXPECT_FALSE(outcome.value);
  EXPECT_EQ(outcome.reason, Undefined::too_few);
  EXPECT_EQ(outcome.records, 2U);
}

TEST(Value, ARoughValueIsExactAtATie) {
  const Subject ratio("mean(x) / mean(y)");
  const Sums sums = ratio.sums({{0.3, 0.2}});
  EXPECT_EQ(ratio.function().rough_value(ratio.totals(sums), 1.5).value, 1.5);
}

}  // namespace
}  // namespace cbmon::numeric
