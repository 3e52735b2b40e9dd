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

/// The alerts of all of `count` shards, each run apart, as sorted lines.
std::vector<std::string> alerts_of_shards(const RuleSet& rules, const Records& records, EngineOptions options,
                                          std::uint32_t count, const Deployment& deployment);

}  // namespace cbmon::testing
