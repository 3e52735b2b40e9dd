#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "host/arithmetic/decimal.hpp"
#include "host/arithmetic/fraction.hpp"
#include "host/arithmetic/jet.hpp"

namespace cbmon {
namespace {

TEST(Decimal, IsWhatWasTyped) {
  EXPECT_EQ(shortest_decimal(0.1), (Decimal{1, -1}));
  EXPECT_EQ(shortest_decimal(-1200), (Decimal{-12, 2}));
  EXPECT_EQ(shortest_decimal(-0.0), Decimal{});
  EXPECT_EQ(shortest_decimal(1.7976931348623157e308), (Decimal{17976931348623157, 292}));
  EXPECT_EQ(rounded_decimal(0.019996, 3), (Decimal{2, -2}));
  EXPECT_EQ(to_double({-125, -2}), -1.25);
  EXPECT_EQ(to_double({-1, 400}), -HUGE_VAL);
}

TEST(Fraction, RoundsOnce) {
  EXPECT_EQ((Fraction(0.1) + Fraction(0.2)).to_double(), 0.3);
  EXPECT_EQ((Fraction(0.3) / Fraction(-0.2)).to_double(), -1.5);
  EXPECT_EQ(sqrt(Fraction(0.09)).to_double(), 0.3);
  EXPECT_EQ(pow(Fraction(-0.1), Fraction(-3.0)).to_double(), -1000);
  std::mt19937_64 random(1);
  for (int i = 0; i < 1000; ++i) {
    const auto a = static_cast<double>(random() >> 12);
    const auto b = static_cast<double>((random() >> (12 + i % 50)) + 1);
    ASSERT_EQ((Fraction(a) / Fraction(b)).to_double(), a / b);
  }
}

TEST(Fraction, OutlastsTheRangeOfDoubles) {
  const Fraction tiny = Fraction(1e-300) * Fraction(1e-300);
  EXPECT_EQ(sqrt(tiny).to_double(), 1e-300);
  EXPECT_NEAR(log(tiny).to_double(), -600 * std::log(10.0), 1e-9);
}

TEST(Fraction, StaysUndefined) {
  const Fraction zero = Fraction(0.1) + Fraction(0.2) - Fraction(0.3);
  EXPECT_FALSE((Fraction(1.0) / zero).defined());
  EXPECT_FALSE(max(log(zero), Fraction(1.0)).defined());
  EXPECT_FALSE(pow(sqrt(Fraction(-1.0)), zero).defined());
  EXPECT_FALSE(exp(Fraction(1000.0)).defined());
}

TEST(Interval, FindsCrestsAndPoles) {
  EXPECT_EQ(sin(Interval(1, 2)).high(), 1);
  EXPECT_LT(sin(Interval(2, 3)).high(), 0.91);
  EXPECT_EQ(cos(Interval(-4, -3)).low(), -1);
  EXPECT_EQ(pow(Interval(-1, 2), Interval(2)).low(), 0);
  EXPECT_FALSE((Interval(1) / Interval(-1, 1)).known());
  EXPECT_FALSE((Interval() * log(Interval(0, 1))).known());
  EXPECT_FALSE(min(sqrt(Interval(-1, 1)), Interval(-5)).known());
}

TEST(Jet, HoldsTheDerivatives) {
  const std::vector<double> radii{0, 0};
  const Jet x(2, radii, 0);
  const Jet y(3, radii, 1);
  const Jet f = x * x * y + sin(x) / y;
  EXPECT_NEAR(f.gradient(0).middle(), 12 + std::cos(2.0) / 3, 1e-12);
  EXPECT_NEAR(f.hessian(0, 0).middle(), 6 - std::sin(2.0) / 3, 1e-12);
  EXPECT_NEAR(f.hessian(0, 1).middle(), 4 - std::cos(2.0) / 9, 1e-12);
  EXPECT_NEAR(f.hessian(1, 1).middle(), 2 * std::sin(2.0) / 27, 1e-12);
  EXPECT_TRUE((Jet(2) * x - y).hessian(0, 1).is_zero());
}

TEST(Jet, KnowsAKink) {
  const std::vector<double> radius{1};
  EXPECT_TRUE(abs(Jet(1.5, radius, 0)).smooth());
  EXPECT_FALSE(abs(Jet(0.5, radius, 0)).smooth());
}

}  // namespace
}  // namespace cbmon
