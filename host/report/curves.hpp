#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/report/alert_log.hpp"
#include "host/report/tracer.hpp"
#include "host/run/kept_input.hpp"

namespace cbmon {

/// Reads a run's input again, and works out each condition's value at each of `ticks`, which ascend and are
/// ticks of that run. `deal_nodes` is the run's.
[[nodiscard]] std::vector<Curve> trace_curves(const RuleSet& rules, KeptInput& input,
                                              std::uint32_t deal_nodes,
                                              std::span<const ConditionName> conditions,
                                              std::span<const std::int64_t> ticks);

}  // namespace cbmon
