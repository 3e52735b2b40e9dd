#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/auto_pairs/backlog.hpp"
#include "host/auto_pairs/node_view.hpp"

namespace cbmon::auto_pairs {

/// A withholding node and its side of the ledger. It always keeps the credit to catch up, and says so when
/// it could not send something and still keep it; then only `catch_up` may be called.
class QuietNode {
 public:
  /// `lists` has one for each view, and must outlive it.
  QuietNode(const Terms& terms, const std::vector<WatchList>& lists, std::uint32_t node,
            std::span<const Count> counts, Credit credit, std::uint64_t cushion);

  /// What `forward` would send from this node at a tick.
  struct Pane {
    const Panes* panes = nullptr;  ///< null for nothing
    std::size_t index = 0;
  };
  enum class Outcome : std::uint8_t { silent, reported, broke };

  /// Takes a tick. With `announce` it reports even if nothing has changed. If it is broke, the pane is not
  /// part of the catch-up and must be forwarded.
  Outcome advance(Time at, Pane pane, bool announce, Accumulator& scratch, Report& report, Work& work);

  [[nodiscard]] NodeView& view(std::size_t view) { return views_[view]; }

  /// Tells the counts of these counters of each view, unless it is broke.
  [[nodiscard]] std::optional<Reply> reply(const std::vector<std::vector<std::uint32_t>>& counters);

  [[nodiscard]] CatchUp catch_up() &&;

 private:
  /// The credit beyond what a catch-up would take.
  [[nodiscard]] Credit spare() const { return credit_ - price_of(backlog_.bytes() + catch_up_bytes); }
  void remit(std::uint64_t pane_bytes, Report& report);

  const Terms& terms_;
  std::uint32_t node_;
  std::vector<NodeView> views_;
  Backlog backlog_;
  Credit credit_;
  std::uint64_t cushion_;
  std::uint64_t remitted_ = 0;
};

}  // namespace cbmon::auto_pairs
