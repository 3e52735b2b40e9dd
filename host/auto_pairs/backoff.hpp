#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cbmon::auto_pairs {

/// Learns from catch-ups, so that withholding is tried ever more rarely where it does not last. The ledger
/// alone would go on spending its 5%, and much processor time, on failures.
class Backoff {
 public:
  void set_nodes(std::uint32_t nodes) { failures_.resize(nodes); }

  /// The cushion to give a node. It doubles each time that the node runs out of credit.
  [[nodiscard]] std::uint64_t cushion(std::uint32_t node) const;
  void note_broke(std::uint32_t node);
  void note_catch_up() { ++catch_ups_; }

  void note_review(std::size_t withholding);
  /// Whether all nodes should forward for now.
  [[nodiscard]] bool paused() const { return paused_for_ != 0; }

 private:
  void end_epoch();

  std::vector<std::uint8_t> failures_;  ///< of each node
  std::uint32_t next_pause_ = 0;  ///< in epochs; none at first, as a window that begins to fill is unruly
  std::uint32_t paused_for_ = 0;

  // Of this epoch.
  std::size_t reviews_ = 0;
  std::size_t node_reviews_ = 0;  ///< the withholding nodes, summed over the reviews
  std::size_t catch_ups_ = 0;
};

}  // namespace cbmon::auto_pairs
