#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/functions/subject.hpp"

namespace cbmon::numeric {
namespace {

class RivalTestOf : public testing::TestWithParam<const char*> {
 protected:
  Row near(const Row& centre, double spread) {
    Row row = centre;
    for (double& value : row) value += spread * std::normal_distribution<double>()(random_);
    return row;
  }

  // A reference, a bound that it keeps, and a point.
  void draw(int trial) {
    reference_ = near({}, 1);
    point_ = near(reference_, 0.4);
    bound_.side = trial % 2 == 0 ? Bound::Side::below : Bound::Side::above;
    bound_.level = std::clamp(value(reference_) + 0.4 * bound_.sign(), -0.999, 0.999);
  }

  [[nodiscard]] double value(const Row& row) const { return subject_.value({row}).value.value_or(NAN); }
  [[nodiscard]] bool safe(const Row& row) const {
    return bound_.sign() * value(row) < bound_.sign() * bound_.level;
  }
  [[nodiscard]] bool passes(Rival rival, const Row& row) const {
    return subject_.function().passes(rival, subject_.point({reference_}), subject_.point({row}), bound_,
                                      true);
  }

  // Whether many points on a sphere about the middle of the reference and the point are all safe.
  bool sphere_is_safe(double stretch) {
    const auto distance = [](const Row& a, const Row& b) {
      return std::hypot(std::hypot(a[0] - b[0], a[1] - b[1]), std::hypot(a[2] - b[2], a[3] - b[3]));
    };
    for (int sample = 0; sample < 600; ++sample) {
      Row row = near({}, 1);
      const double scale = stretch * distance(reference_, point_) / 2 / distance(row, {});
      for (std::size_t i = 0; i < 4; ++i) row[i] = (reference_[i] + point_[i]) / 2 + scale * row[i];
      if (!safe(row)) return false;
    }
    return true;
  }

  Subject subject_{GetParam()};
  std::mt19937_64 random_{1};
  Row reference_{};
  Row point_{};
  Bound bound_;
};

TEST_P(RivalTestOf, ThePapersBoundHoldsItsReferenceAndOnlySafePoints) {
  int passed = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    draw(trial);
    ASSERT_EQ(passes(Rival::paper, reference_), safe(reference_)) << "trial " << trial;
    ASSERT_EQ(passes(Rival::own_value, point_), safe(point_)) << "trial " << trial;
    if (!passes(Rival::paper, point_)) continue;
    ++passed;
    ASSERT_TRUE(safe(point_)) << "trial " << trial;
  }
  EXPECT_GT(passed, 500);
}

TEST_P(RivalTestOf, SpheresAgreeWithSampling) {
  std::array<int, 2> outcomes{};
  for (int trial = 0; trial < 60; ++trial) {
    draw(trial);
    const bool clear = passes(Rival::spheres, point_);
    ++outcomes[clear ? 1 : 0];
    ASSERT_EQ(sphere_is_safe(clear ? 1 : 1.3), clear) << "trial " << trial;
  }
  EXPECT_GT(std::ranges::min(outcomes), 10);
}

INSTANTIATE_TEST_SUITE_P(Vectors, RivalTestOf,
                         testing::Values("inner_product([x, y], [z, w])", "cosine([x, y], [z, w])"));

}  // namespace
}  // namespace cbmon::numeric
