#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/engine/engine.hpp"

namespace cbmon::testing {

/// What a monitor said. An alert is one line, which holds all that must be exact.
struct Outcome {
  std::vector<std::string> alerts;
  EngineStats stats;
};

std::string line_of(const Alert& alert);

/// Pushes the records in uneven pieces.
Outcome run_engine(const RuleSet& rules, const Records& records, EngineOptions options);

/// The CPU, the emulated device if it was built, and the GPU if there is one. Where the environment
/// sets CBMON_REQUIRE_GPU, the GPU is always listed, so that tests fail without it.
std::vector<Backend> available_backends();

}  // namespace cbmon::testing
