#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>

#include "host/core/records.hpp"

namespace cbmon {

/// Gives records to nodes: to their own or, with `deal_nodes`, round-robin to that many.
class Dealer {
 public:
  explicit Dealer(std::uint32_t deal_nodes) : deal_nodes_(deal_nodes) {}

  /// Takes the next records' column of nodes, and returns a number of nodes that covers them.
  std::uint32_t assign(std::span<std::uint32_t> nodes) {
    if (deal_nodes_ != 0) {
      for (std::uint32_t& node : nodes) {
        node = next_node_;
        next_node_ = next_node_ + 1 == deal_nodes_ ? 0 : next_node_ + 1;
      }
      return deal_nodes_;
    }
    std::uint32_t highest = 0;
    for (const std::uint32_t node : nodes) highest = std::max(highest, node);
    if (highest >= max_nodes) throw std::invalid_argument("a node's number is past the limit");
    return highest + 1;
  }

 private:
  std::uint32_t deal_nodes_;
  std::uint32_t next_node_ = 0;
};

}  // namespace cbmon
