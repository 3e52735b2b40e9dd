#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/lanes.hpp"
#include "kernels/pairs/bank.hpp"
#include "kernels/portable.hpp"

namespace cbmon {

/// Nodes are stored in tiles of 16, side by side, so that one vector register or a few GPU threads test
/// one condition at 16 nodes with no gather. A new node appends at most a tile.
inline constexpr std::uint32_t tile_nodes = 16;

/// A bank's arrays. Owns nothing.
struct PairPlanes {
  std::uint32_t* counts;  ///< [tile][counter][lane]
  /// [tile][condition][records, a, b, both][lane]: the count at which the drift is zero, in sixteenths.
  std::uint32_t* bases;
  const PairCondition* conditions;
  PairZone* zones;
  std::uint32_t counter_count;
  std::uint32_t condition_count;

  [[nodiscard]] CBMON_SHARED std::uint32_t* count(std::uint32_t node, std::uint32_t counter) const {
    return counts + (std::size_t{node / tile_nodes} * counter_count + counter) * tile_nodes +
           node % tile_nodes;
  }

  [[nodiscard]] CBMON_SHARED std::uint32_t* base(std::uint32_t node, std::uint32_t condition) const {
    const std::size_t block = std::size_t{node / tile_nodes} * condition_count + condition;
    return bases + block * 4 * tile_nodes + node % tile_nodes;
  }
};

/// One condition at `Width` neighbouring nodes of a tile.
template <std::uint32_t Width>
class PairCells {
 public:
  CBMON_SHARED PairCells(const PairPlanes& planes, std::uint32_t first_node, std::uint32_t condition,
                         const PairCondition& counters)
      : records_(lanes(planes.count(first_node, records_counter))),
        a_(lanes(planes.count(first_node, counters.a))),
        b_(lanes(planes.count(first_node, counters.b))),
        both_(lanes(planes.count(first_node, counters.both))),
        bases_(planes.base(first_node, condition)) {}

  /// One count's drift at each lane.
  struct Moved {
    /// A GPU thread's four lanes are copied, which takes one load. A CPU's are read in place.
    using Held = std::conditional_t<Width == 4, const Lanes<Width>, const Lanes<Width>&>;
    Held count;
    Held base;

    CBMON_SHARED std::int32_t operator[](std::uint32_t lane) const {
      return static_cast<std::int32_t>((count.at[lane] << drift_bits) - base.at[lane]);
    }
  };

  struct Drifts {
    Moved records, a, b, both;

    CBMON_SHARED PairDrift operator[](std::uint32_t lane) const {
      return {records[lane], a[lane], b[lane], both[lane]};
    }
  };

  [[nodiscard]] CBMON_SHARED Drifts drifts() const {
    return {{records_, base(0)}, {a_, base(1)}, {b_, base(2)}, {both_, base(3)}};
  }

  /// On a CPU, asks for the cells that lie some conditions further on, if the pairs are in order.
  [[gnu::always_inline]] void prefetch(std::size_t conditions) const {
    for (std::size_t plane = 0; plane < 4; ++plane)
      __builtin_prefetch(bases_ + (4 * conditions + plane) * tile_nodes);
    __builtin_prefetch(both_.at + conditions * tile_nodes);
  }

  /// Makes `drift` the drift of every lane.
  CBMON_SHARED void set_drift(const PairDrift& drift) const {
    rebase(records_, 0, drift.records);
    rebase(a_, 1, drift.a);
    rebase(b_, 2, drift.b);
    rebase(both_, 3, drift.both);
  }

 private:
  using Row = Lanes<Width>;

  CBMON_SHARED static Row& lanes(std::uint32_t* first) { return *reinterpret_cast<Row*>(first); }
  [[nodiscard]] CBMON_SHARED Row& base(std::size_t plane) const { return lanes(bases_ + plane * tile_nodes); }

  CBMON_SHARED void rebase(const Row& count, std::size_t plane, std::int32_t drift) const {
    Row row = count;
    for (std::uint32_t& lane : row.at) lane = (lane << drift_bits) - static_cast<std::uint32_t>(drift);
    base(plane) = row;
  }

  const Row& records_;
  const Row& a_;
  const Row& b_;
  const Row& both_;
  std::uint32_t* bases_;
};

}  // namespace cbmon
