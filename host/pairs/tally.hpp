#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "host/pairs/correlation.hpp"
#include "host/pairs/panes.hpp"
#include "host/pairs/plan.hpp"
#include "host/window/pane_window.hpp"

namespace cbmon {

/// The coordinator's sum of the forwarded panes of one window.
class Tally {
 public:
  /// `ends_before` is for a window in time. With `count_nodes` it also keeps `holders`.
  Tally(const PairIndex& index, Extent window, Time ends_before, bool count_nodes);

  /// Takes a tick's panes, which may be null, and expires old ones if the window is in time.
  void advance(Time at, const std::shared_ptr<const Panes>& panes);

  /// Adds or takes out counts that are no tick's panes. They do not expire, and change no `holders`.
  void adjust(std::span<const Count> counts, std::int32_t sign);

  /// What the last tick added and took out; null for nothing. They last until the next tick.
  [[nodiscard]] const Panes* added() const { return window_ ? window_->added() : net_change_; }
  [[nodiscard]] const Panes* expired() const { return window_ ? window_->expired() : nullptr; }

  [[nodiscard]] std::uint32_t count(std::uint32_t counter) const { return counts_[counter]; }
  [[nodiscard]] PairTable table(const PairCondition& condition) const {
    return {counts_[records_counter], counts_[condition.a], counts_[condition.b], counts_[condition.both]};
  }
  /// The nodes at which a pair's counter is not 0, if they are counted.
  [[nodiscard]] std::uint32_t holders(std::uint32_t counter) const {
    return holders_.empty() ? 0 : holders_[counter];
  }

  [[nodiscard]] Time next_event() const { return window_ ? window_->next_event() : never; }

 private:
  void apply(const Panes& panes, std::int32_t sign);
  void apply_to_holders(const Panes& panes, std::int32_t sign);

  std::uint32_t first_pair_;
  std::optional<PaneWindow<Panes>> window_;
  const Panes* net_change_ = nullptr;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> holders_;
  boost::unordered_flat_map<std::uint64_t, std::int32_t> at_node_;  ///< by counter and node
};

}  // namespace cbmon
