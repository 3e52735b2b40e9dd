#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "host/engine/engine.hpp"

namespace cbmon::testing {

/// One record, before any rule has looked at it.
struct Sample {
  std::int64_t second = 0;
  std::uint32_t node = 0;
  std::array<double, 3> xyz{};  ///< the fields x, y and z; NaN where missing
  std::uint32_t words = 0;      ///< bit i is the keyword `k<i>`
  bool left = false;            ///< the test `side == "left"`
  bool english = true;          ///< the test `lang == "en"`
};
using Samples = std::vector<Sample>;

/// Rules whose keyword lists are in this folder.
RuleSet rules_from(const std::string& yaml);

Records records_of(const Schema& schema, const Samples& samples);

struct Result {
  std::vector<Alert> alerts;
  EngineStats stats;
};

Result monitor(const RuleSet& rules, const Samples& samples, Protocol protocol,
               Backend backend = Backend::cpu);

/// A stream with skewed and late nodes, bursts, gaps, missing and constant readings, and drifting
/// correlations.
Samples random_samples(std::uint32_t seed, std::size_t count);

}  // namespace cbmon::testing
