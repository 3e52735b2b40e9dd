#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cbmon {

/// The host's account of a bank's nodes: how many records each holds, and which ones a tick changed.
class ChangedNodes {
 public:
  void grow(std::uint32_t nodes);

  /// Starts a tick with the nodes of its records. Throws std::overflow_error if one gets too many.
  void mark(std::span<const std::uint32_t> added, std::span<const std::uint32_t> expired);

  [[nodiscard]] const std::vector<std::uint32_t>& nodes() const { return nodes_; }
  /// The tiles that hold a changed node, ascending.
  [[nodiscard]] const std::vector<std::uint32_t>& tiles() const { return tiles_; }

  /// Record numbers, grouped by tile in the order of `tiles()`.
  struct Grouping {
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> start;
  };
  void group(std::span<const std::uint32_t> nodes, Grouping& grouping) const;

 private:
  std::vector<std::uint32_t> records_;
  std::vector<std::uint8_t> changed_;
  std::vector<std::uint32_t> slot_of_tile_;
  std::vector<std::uint32_t> nodes_;
  std::vector<std::uint32_t> tiles_;
};

}  // namespace cbmon
