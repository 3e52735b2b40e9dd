#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cell.hpp"

namespace cbmon {

/// Goes through some conditions at some nodes in batches, for tests that run on the host.
class CellSweep {
 public:
  /// Calls `visit(cells)` until every pair of `condition_at(i)` for i < `conditions` and one of `nodes`
  /// has come, by condition.
  template <class ConditionAt, class Visit>
  void run(std::size_t conditions, ConditionAt condition_at, std::span<const std::uint32_t> nodes,
           Visit visit) {
    constexpr std::size_t batch = 1 << 15;
    for (std::size_t i = 0; i < conditions && !nodes.empty();) {
      cells_.clear();
      for (; i < conditions && cells_.size() < batch; ++i) {
        for (const std::uint32_t node : nodes)
          cells_.push_back({static_cast<std::uint32_t>(condition_at(i)), node});
      }
      visit(std::span<const Cell>(cells_));
    }
  }

 private:
  std::vector<Cell> cells_;
};

}  // namespace cbmon
