#include "kernels/pairs/changed_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "kernels/pairs/layout.hpp"

namespace cbmon {
namespace {
constexpr std::uint32_t no_slot = UINT32_MAX;
}

void ChangedNodes::grow(std::uint32_t nodes) {
  records_.resize(nodes);
  changed_.resize(nodes);
  slot_of_tile_.resize((nodes + tile_nodes - 1) / tile_nodes, no_slot);
}

void ChangedNodes::mark(std::span<const std::uint32_t> added, std::span<const std::uint32_t> expired) {
  for (const std::uint32_t node : nodes_) changed_[node] = 0;
  for (const std::uint32_t tile : tiles_) slot_of_tile_[tile] = no_slot;
  nodes_.clear();
  tiles_.clear();

  const auto touch = [&](std::uint32_t node, std::uint32_t step) {
    records_[node] += step;
    if (changed_[node] != 0) return;
    changed_[node] = 1;
    nodes_.push_back(node);
  };
  for (const std::uint32_t node : added) touch(node, 1);
  for (const std::uint32_t node : expired) touch(node, -1U);

  for (const std::uint32_t node : nodes_) {
    if (records_[node] > max_node_records) {
      throw std::overflow_error(fmt::format(
          "a node's window holds more than {} records, the limit of this protocol; use a shorter window, "
          "more nodes or --protocol forward",
          max_node_records));
    }
    std::uint32_t& slot = slot_of_tile_[node / tile_nodes];
    if (slot == no_slot) tiles_.push_back(node / tile_nodes);
    slot = 0;
  }
  std::sort(tiles_.begin(), tiles_.end());
  for (std::uint32_t slot = 0; slot < tiles_.size(); ++slot) slot_of_tile_[tiles_[slot]] = slot;
}

void ChangedNodes::group(std::span<const std::uint32_t> nodes, Grouping& grouping) const {
  // A counting sort. While the records are placed, start[slot + 1] is the next free place of `slot`.
  auto& start = grouping.start;
  start.assign(tiles_.size() + 2, 0);
  for (const std::uint32_t node : nodes) ++start[slot_of_tile_[node / tile_nodes] + 2];
  std::partial_sum(start.begin(), start.end(), start.begin());
  grouping.order.resize(nodes.size());
  for (std::uint32_t record = 0; record < nodes.size(); ++record) {
    grouping.order[start[slot_of_tile_[nodes[record] / tile_nodes] + 1]++] = record;
  }
}

}  // namespace cbmon
