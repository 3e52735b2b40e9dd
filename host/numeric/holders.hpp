#pragma once

#include <cstdint>
#include <vector>

namespace cbmon::numeric {

/// The part of the slack that a spell lends to the nodes. With the rest the coordinator absorbs their
/// catch-ups.
inline constexpr double lent_in_spell = 0.8;

/// The nodes that hold a share of the charters, and so are silent. Each half of `auto` keeps its own account.
class Holders {
 public:
  /// Those that there are now become holders; later ones do not.
  void enrol(std::uint32_t nodes) {
    holds_.assign(nodes, 1);
    count_ = nodes;
  }
  void release(std::uint32_t holder) {
    holds_[holder] = 0;
    --count_;
  }

  [[nodiscard]] bool has(std::uint32_t node) const { return node < holds_.size() && holds_[node] != 0; }
  [[nodiscard]] std::uint32_t count() const { return count_; }

  /// Ascending.
  [[nodiscard]] std::vector<std::uint32_t> list() const {
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t node = 0; node < holds_.size(); ++node) {
      if (has(node)) nodes.push_back(node);
    }
    return nodes;
  }

 private:
  std::vector<std::uint8_t> holds_;
  std::uint32_t count_ = 0;
};

}  // namespace cbmon::numeric
