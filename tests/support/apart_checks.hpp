#pragma once

#include <cstdint>

#include "tests/support/apart.hpp"

namespace cbmon::testing {

struct BytesBothWays {
  std::uint64_t counted = 0;  ///< by a joined run
  std::uint64_t real = 0;     ///< with a site for each node
};

/// The traffic after a first tick, added for the purpose, at which every node introduces itself.
BytesBothWays bytes_both_ways(const RuleSet& rules, const Records& records, Protocol protocol);

/// Runs apart while one message in `one_in` is damaged. Returns whether a half refused one.
bool refuses_damage(const RuleSet& rules, const Records& records, Protocol protocol, std::uint32_t seed,
                    std::uint32_t one_in);

}  // namespace cbmon::testing
