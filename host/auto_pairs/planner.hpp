#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/auto_pairs/withheld.hpp"
#include "host/pairs/central_view.hpp"

namespace cbmon::auto_pairs {

/// Chooses how the conditions of a view are watched. Its choices bear on cost alone: the coordinator trusts
/// no watch further than its gauge certifies.
class Planner {
 public:
  Planner(const PairView& view, const CentralView& central, const Withheld& withheld);

  /// A round costs two headers a node whatever it asks. So this adds to the conditions in doubt those that
  /// may be so soon, and gives the changes that make them all exact.
  [[nodiscard]] WatchChanges poll(const std::vector<std::uint32_t>& doubts);

  /// Adds cheaper watches for the listed conditions that have room, unless `changes` names them. Returns
  /// how many are then no longer exact.
  std::size_t relax(WatchChanges& changes);

 private:
  [[nodiscard]] bool has_evidence(std::uint32_t condition) const;
  [[nodiscard]] bool near_doubt(std::uint32_t condition) const;
  [[nodiscard]] std::optional<Watch> cheaper_watch(const WatchList::Entry& entry) const;
  [[nodiscard]] std::optional<Watch> after_exact(std::uint32_t condition) const;
  [[nodiscard]] bool may_become_implicit(std::uint32_t condition) const;
  [[nodiscard]] bool implicit_has_room(std::uint32_t condition, Watch::Kind before) const;
  [[nodiscard]] bool bounded_has_room(std::uint32_t condition, const Watch& watch,
                                      const PairTable& pooled) const;
  [[nodiscard]] PairTable known(std::uint32_t condition) const {
    return central_.tally().table(view_.conditions[condition]);
  }

  const PairView& view_;
  const CentralView& central_;
  const Withheld& withheld_;
  std::uint64_t reviews_ = 0;
  // Of each condition, in reviews.
  std::vector<std::uint64_t> polled_at_;
  std::vector<std::uint64_t> next_try_;
};

}  // namespace cbmon::auto_pairs
