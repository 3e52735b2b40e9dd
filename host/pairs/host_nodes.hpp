#pragma once

#include <span>
#include <vector>

#include "host/pairs/nodes.hpp"
#include "host/protocol/cell_sweep.hpp"

namespace cbmon {

/// Pair nodes whose tests run on the host, over drifts read from the bank: the safe function's values for
/// `fgm`, and the tests of `cb-paper`, `gm` and `rlv`.
///
/// `cb-paper` and `gm` replace only the cone. The published methods know no `min_count`, so where a pair
/// fails for want of records they get the same linear zones as `cb`.
class HostPairNodes : public PairNodes {
 public:
  HostPairNodes(Run& run, const PairPlan& plan);

  void install(std::span<const std::uint32_t> conditions, std::span<const PairReference> references,
               std::uint32_t nodes);
  std::uint64_t check(std::vector<Cell>& violations);
  void values(std::span<const Cell> cells, std::vector<double>& values);

 private:
  struct Installed {
    const Rule* rule = nullptr;
    PairReference reference;
    PairZone zone;
    bool empty = true;
  };

  [[nodiscard]] bool passes(const Installed& installed, const PairDrift& drift) const;

  Protocol protocol_;
  std::vector<Installed> installed_;
  std::uint32_t all_nodes_ = 0;  ///< that share their slack
  CellSweep sweep_;
  std::vector<PairDrift> drifts_;
};

}  // namespace cbmon
