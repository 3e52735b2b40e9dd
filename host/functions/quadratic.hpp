#pragma once

#include <optional>
#include <vector>

#include "host/functions/box.hpp"

namespace cbmon::numeric {

/// A convex bound on a formula. While each variable is d_i from the centre, with |d_i| <= radius_i, the
/// formula is at most `value` plus the sum of slope_i d_i + curvature_i d_i^2 / 2.
struct Quadratic {
  struct Axis {
    double radius = 0;
    double slope = 0;
    double curvature = 0;  ///< not negative
  };

  double value = 0;
  std::vector<Axis> axes;
};

/// The bound that leaves the variables most room below the ceiling, given its `axis_reach`. There is none at
/// a kink, with very many variables, or where it leaves less room than `rival`, a box on which the ceiling
/// holds.
std::optional<Quadratic> widest_quadratic(const Ceiling& ceiling, const Box& reach, const Box& rival);

}  // namespace cbmon::numeric
