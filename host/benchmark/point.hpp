#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/benchmark/trial.hpp"
#include "host/benchmark/workload.hpp"
#include "host/run/load_input.hpp"

namespace cbmon {

/// One size of job on one back end.
struct Point {
  std::string function;
  std::uint32_t nodes = 0;
  std::uint64_t conditions = 0;
  Backend backend = Backend::cpu;  ///< as asked for
  std::string refusal;             ///< why it was not run, if it was not

  Backend ran_on = Backend::cpu;  ///< the CPU, if the protocol had no use for the back end
  std::vector<Timed> repeats;
  std::size_t memory_bytes = 0;  ///< the growth of the process or, on a GPU, of the device's use
};

struct PointSettings {
  std::vector<Backend> backends;
  Protocol protocol = Protocol::cb;
  unsigned repeats = 3;
};

// Both return a point for each back end. They throw std::runtime_error if a back end's alerts differ from
// those of a central computation, or its traffic from another back end's.

/// Fills the window, checks some ticks, and times the next ones, which are checked too.
[[nodiscard]] std::vector<Point> measure(const Workload& workload, const PointSettings& settings);

/// Checks a whole run over these records, and then times more of them. `deal_nodes` may be 0.
[[nodiscard]] std::vector<Point> measure(const RuleSet& rules, const LoadedInput& input,
                                         std::uint32_t deal_nodes, const PointSettings& settings);

}  // namespace cbmon
