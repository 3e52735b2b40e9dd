#pragma once

#include <cstdint>
#include <functional>

#include "host/core/records.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// A generated job in its steady state: each tick brings as many records as it expires.
struct Workload {
  static constexpr std::int64_t window_ticks = 64;
  static constexpr Time tick_length = 1'000'000'000;

  RuleSet rules;
  std::uint32_t nodes = 0;
  std::size_t ticks_a_repeat = 0;
  /// Makes the records of the next tick. Their times are set by the caller.
  std::function<void(Records&)> next;
};

/// What a workload will need, known without making it.
struct WorkloadSize {
  std::size_t bank_bytes = 0;  ///< in the back end's memory
  std::size_t host_bytes = 0;  ///< besides
};

/// Keyword pairs, in a window long enough that a node holds each keyword some tens of times. That is the
/// least at which convex bounds keep most conditions silent. Planted bursts make some of them fire.
[[nodiscard]] Workload pair_workload(std::uint32_t nodes, std::uint64_t pairs, unsigned repeats,
                                     std::uint64_t seed);
[[nodiscard]] WorkloadSize pair_workload_size(std::uint32_t nodes, std::uint64_t pairs);

/// The ticks that a workload must supply: to fill the window, to verify, and to time.
inline constexpr std::size_t verified_ticks = 3;
constexpr std::size_t total_ticks(std::size_t ticks_a_repeat, unsigned repeats) {
  return Workload::window_ticks + verified_ticks + ticks_a_repeat * repeats + 1;
}

}  // namespace cbmon
