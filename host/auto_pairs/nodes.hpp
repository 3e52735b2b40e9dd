#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/auto_pairs/quiet_node.hpp"
#include "host/auto_pairs/wake_queue.hpp"
#include "host/auto_pairs/window_rows.hpp"

namespace cbmon::auto_pairs {

/// The nodes' half of `auto` for one feed. Each node either forwards its panes or is a QuietNode.
class Nodes {
 public:
  Nodes(const Terms& terms, Work& work);

  /// Takes what `forward` would send at a tick, which may be null.
  void observe(Time at, const std::shared_ptr<const Panes>& panes, Reports& reports);
  /// Throws MalformedMessage for orders that do not fit its state.
  void obey(const Orders& orders, Replies& replies);

  /// The nodes that withhold, but for these.
  [[nodiscard]] std::vector<std::uint32_t> withholding_except(std::vector<std::uint32_t> nodes) const;

  [[nodiscard]] Time next_event() const;
  /// Whether a node has something to test at the next tick that is run, whichever that is.
  [[nodiscard]] bool restless() const { return terms_.in_records && !woken_.empty(); }

 private:
  [[nodiscard]] bool withholds(std::uint32_t node) const { return node < quiet_.size() && quiet_[node]; }
  void start(std::uint32_t node, Credit credit, std::uint64_t cushion);
  void stop(std::uint32_t node);
  CatchUp catch_up(std::uint32_t node);

  /// These two return whether the node withholds its pane.
  bool try_to_start(Time at, QuietNode::Pane pane, Reports& reports);
  bool advance(Time at, std::uint32_t node, QuietNode::Pane pane, Reports& reports);
  void note(Time at, std::uint32_t node, QuietNode::Pane pane);
  void follow(const Orders& orders, Replies& replies);

  const Terms& terms_;
  Work& work_;
  std::vector<WatchList> lists_;  ///< as every withholding node has them
  std::vector<std::unique_ptr<QuietNode>> quiet_;
  std::size_t withholding_ = 0;
  WindowRows rows_;
  std::vector<WakeQueue> wake_queues_;  ///< of each window in time
  std::vector<std::uint32_t> woken_;    ///< nodes to advance at the next tick, even without a pane
  std::vector<Time> advanced_at_;
  bool first_tick_ = true;

  Accumulator scratch_;
  Report report_;
  std::vector<std::size_t> forwarded_;
};

}  // namespace cbmon::auto_pairs
