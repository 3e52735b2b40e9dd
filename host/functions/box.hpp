#pragma once

#include <span>
#include <vector>

#include "host/functions/statistic.hpp"

namespace cbmon::numeric {

/// The task of keeping a formula defined and below a level while its variables move about a centre.
struct Ceiling {
  Expression formula;  ///< its leaves are variables, numbered from 0
  double level = 0;
  std::vector<double> centre;
  std::vector<Range> limits;  ///< what each variable can be

  /// Whether interval arithmetic proves the formula defined and below the level all over `box`.
  [[nodiscard]] bool holds_on(std::span<const Interval> box) const;
};

/// A range for each variable.
using Box = std::vector<Interval>;

/// The box that holds only the centre.
Box centre_of(const Ceiling& ceiling);

/// How far each variable can move while the others stay. The ceiling must hold at the centre.
Box axis_reach(const Ceiling& ceiling);

/// A wide box on which the ceiling holds, given its `axis_reach`.
Box safe_box(const Ceiling& ceiling, const Box& reach);

}  // namespace cbmon::numeric
