#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "host/auto_pairs/backoff.hpp"
#include "host/auto_pairs/coordinator_view.hpp"
#include "host/auto_pairs/roster.hpp"
#include "host/auto_pairs/window_rows.hpp"

namespace cbmon::auto_pairs {

/// The coordinator's half of `auto` for one feed, with its side of the ledger: a pool of credit, filled by
/// forwarded panes and remittances, that pays for all orders. The recall of each withholding node is paid
/// in advance. It throws MalformedMessage for messages that do not fit its state.
class Coordinator {
 public:
  Coordinator(Run& run, const Terms& terms);

  /// Reads a tick's first round. The tick is decided unless it gives orders.
  void read(const Tick& tick, const Reports& reports, Orders& orders);
  /// Reads the answers to those, and decides the rest.
  void read(const Tick& tick, const Replies& replies);

  /// How many counts the last orders ask of each node that is kept.
  [[nodiscard]] std::size_t asked() const { return asked_; }

  [[nodiscard]] Time next_event() const;

 private:
  void take(Time at, const Reports& reports);
  void take(Time at, const CatchUp& catch_up);
  void open(std::uint32_t node);

  void instruct(bool doubting, bool reviewing, Orders& orders);
  [[nodiscard]] bool relax(std::vector<WatchChanges>& changes);
  void pay_for_changes(Orders& orders);
  void release(Orders& orders);
  void describe_lists(Orders& orders);
  [[nodiscard]] Credit release_price(std::uint64_t cushion) const;
  [[nodiscard]] bool can_release(std::uint64_t cushion) const;

  Run& run_;
  const Terms& terms_;
  std::deque<CoordinatorView> views_;
  Roster roster_;
  Backoff backoff_;
  WindowRows rows_;
  std::size_t asked_ = 0;
  std::vector<std::uint32_t> awaited_;  ///< the nodes that owe an answer, ascending
  Credit pool_ = 0;
  std::uint64_t list_bytes_ = 0;  ///< when the lists were last described
  std::size_t waste_ = 0;  ///< about how many bytes a node has spent on conditions that need not be exact
};

}  // namespace cbmon::auto_pairs
