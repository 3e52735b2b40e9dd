#pragma once

#include <cstdint>

#include "host/pairs/correlation.hpp"
#include "kernels/pairs/zone.hpp"

namespace cbmon {

/// What a zone must keep true.
enum class Stance : std::uint8_t {
  failing,       ///< the comparison fails, or the pair is undefined
  holding,       ///< the comparison holds
  few_together,  ///< fewer records than `min_together` contain both
  polled,        ///< nothing: the coordinator asks at every tick
};

/// All that a node needs, besides the rule and the number of nodes, to build a zone.
struct PairReference {
  PairTable table;
  Stance stance = Stance::failing;
  bool firing = false;  ///< which chooses the level
};

/// The zone that each of `nodes` nodes tests its drift against. If all drifts lie in it, the stance is
/// true of the reference plus their sum. It is empty if the reference leaves no room.
[[nodiscard]] PairZone make_zone(const Rule& rule, const PairReference& reference, std::uint32_t nodes);

}  // namespace cbmon
