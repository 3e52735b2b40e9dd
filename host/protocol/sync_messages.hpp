#pragma once

#include <cstdint>
#include <vector>

#include "kernels/cell.hpp"

namespace cbmon {

// The messages of the convex-bound protocols, for all nodes at once. `Kind` names a function's types:
//   Drift      how far one node's statistics have moved for one condition since its last sync
//   Totals     one condition's statistics, summed over the nodes
//   Reference  what the nodes need to build a condition's zone

/// The kinds of section that carry them apart. The last two of each are those of `fgm`.
enum class SyncReport : std::uint8_t { violations, drifts, totals, steps, levels };
enum class SyncOrder : std::uint8_t { gather, balanced, poll, references, probe, renewal };

/// What the nodes say in one round.
template <class Kind>
struct Reports {
  std::vector<Cell> violations;               ///< in the first round of a tick
  std::vector<typename Kind::Drift> drifts;   ///< of `violations` if balancing, or of Orders::gather
  std::vector<typename Kind::Totals> totals;  ///< of Orders::poll
};

/// What the coordinator says in one round. Each list ascends by condition.
template <class Kind>
struct Orders {
  std::vector<Cell> gather;         ///< send your drift
  std::vector<std::uint32_t> poll;  ///< to all: send your statistics

  std::vector<Cell> balanced;  ///< take this drift instead of yours
  std::vector<typename Kind::Drift> drifts;

  std::vector<std::uint32_t> synced;  ///< to all, those last polled: start again from this reference
  std::vector<typename Kind::Reference> references;
  std::uint32_t nodes = 0;  ///< that share the slack of those references

  [[nodiscard]] bool ask() const { return !gather.empty() || !poll.empty(); }
  [[nodiscard]] bool empty() const {
    return gather.empty() && poll.empty() && balanced.empty() && synced.empty();
  }

  void clear() {
    gather.clear();
    poll.clear();
    balanced.clear();
    drifts.clear();
    synced.clear();
    references.clear();
  }
};

}  // namespace cbmon
