#pragma once

#include <array>
#include <string>
#include <vector>

#include "host/core/records.hpp"
#include "host/protocol/protocol.hpp"
#include "host/rules/rules.hpp"

namespace cbmon::testing {

inline constexpr std::array protocols_apart{Protocol::automatic, Protocol::forward, Protocol::cb,
                                            Protocol::cb_lazy, Protocol::fgm};

/// Rules whose ticks are in time, a stream, and its alerts.
struct Case {
  RuleSet rules;
  Records records;
  std::vector<std::string> words;   ///< by their ids in the records
  std::vector<std::string> alerts;  ///< by brute force, as lines of `line_of`
};

/// Of listed pairs, of all words, or of numeric rules.
Case random_case(std::uint32_t seed);

/// One rule on the pair k0, k1, with ticks of a second and a window of ten. Each of the nodes has
/// `records_a_second`, and the two words go together for 20 seconds in every 50. It has no `alerts` yet.
Case steady_case(std::uint32_t nodes, int duration_in_seconds, int records_a_second = 4);

}  // namespace cbmon::testing
