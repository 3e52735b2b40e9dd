#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/core/records.hpp"

namespace cbmon {

/// Groups what entered and left a window by node, at a cost that follows the records and not the nodes.
class ByNode {
 public:
  void group(std::uint32_t nodes, const Records& added, const Records& expired);

  /// The nodes that have a record in either, in order of first appearance. A slot is a place in this list.
  [[nodiscard]] const std::vector<std::uint32_t>& nodes() const { return nodes_; }
  /// A node's record numbers, ascending.
  [[nodiscard]] std::span<const std::uint32_t> added(std::size_t slot) const { return part(2 * slot); }
  [[nodiscard]] std::span<const std::uint32_t> expired(std::size_t slot) const { return part(2 * slot + 1); }

 private:
  [[nodiscard]] std::span<const std::uint32_t> part(std::size_t index) const {
    return {order_.data() + start_[index], order_.data() + start_[index + 1]};
  }

  std::vector<std::uint32_t> nodes_;
  std::vector<std::uint32_t> slot_of_;
  std::vector<std::uint32_t> start_;
  std::vector<std::uint32_t> order_;
};

}  // namespace cbmon
