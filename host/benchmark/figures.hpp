#pragma once

#include <optional>

#include "host/benchmark/sweep.hpp"

namespace cbmon {

/// What is reported of a point that ran. Rates are over whole ticks unless they say otherwise.
struct Figures {
  Figures(const Sweep& sweep, const Point& point);

  Timed total;
  double records_a_second = 0;  ///< the median of the repeats
  double slowest = 0;           ///< and their range
  double fastest = 0;
  double updates_a_second = 0;
  double checks_a_second = 0;
  double sweep_checks_a_second = 0;  ///< within the check phase
  double median_tick = 0;            ///< seconds
  double p99_tick = 0;
  double sync_share = 0;  ///< of the conditions, at a tick

  /// What the check phase must read a second, over the copy bandwidth. Only for keyword pairs.
  std::optional<double> bandwidth_share;
  /// Records a second, over the CPU's for the same job. Only on a GPU.
  std::optional<double> over_cpu;
};

}  // namespace cbmon
