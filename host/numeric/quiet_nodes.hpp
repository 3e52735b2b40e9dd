#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/numeric/backlog.hpp"
#include "host/numeric/budget.hpp"
#include "host/numeric/drifts.hpp"
#include "host/window/window.hpp"

namespace cbmon::numeric {

using Charters = std::vector<std::shared_ptr<const Charter>>;  ///< one for each view of a feed

/// The nodes' half of `auto` for one feed.
///
/// A node that holds a share of the charters withholds its messages. When its local test fails it catches up,
/// and expects no reply. If that saved nothing, it gives up its share and forwards from then on.
class QuietNodes {
 public:
  /// All must outlive this object. It books in `budget` what its messages tell the coordinator.
  QuietNodes(Run& run, const Feed& feed, Forwarder& forwarder, Budget& budget);

  /// Takes the tick that the forwarder has just taken.
  void observe(const Tick& tick);
  /// All nodes, which have been forwarding, become holders.
  void accept(const Charters& charters);
  /// All holders catch up and give up their shares.
  void resume();

  /// The nodes that hold a share, ascending.
  [[nodiscard]] std::vector<std::uint32_t> holders() const;
  [[nodiscard]] std::uint32_t holder_count() const { return holder_count_; }

  /// Hands over what the coordinator has learnt of a view since the last call, while there were charters.
  /// That is the drifts of the nodes that caught up or forward, whose expiries it can tell without a message.
  [[nodiscard]] std::optional<Tally> take_news(std::size_t view) {
    return std::exchange(views_[view].news, {});
  }

  [[nodiscard]] Time next_event() const;

 private:
  struct View {
    std::optional<Window> in_time;  // a window in records is the forwarder's
    std::optional<Drifts> drifts;   // from the first charter on
    std::optional<Tally> news;
  };

  void send_or_withhold();
  void test(View& view, std::span<const std::uint32_t> nodes);
  void report(bool resuming);
  void catch_up(std::uint32_t node, std::uint64_t drift_bytes, bool resuming);

  Run& run_;
  const Feed& feed_;
  Forwarder& forwarder_;
  Budget& budget_;
  Backlog::Rules rules_;
  std::deque<View> views_;
  Movement movement_;  // of a window in time
  Tallier tallier_;

  std::int64_t now_ = 0;
  bool chartered_ = false;
  std::vector<std::uint8_t> holds_;
  std::uint32_t holder_count_ = 0;
  std::vector<Backlog> backlogs_;

  std::vector<std::uint32_t> speakers_;  // of this round
  std::vector<std::uint32_t> tested_;
  std::vector<double> phi_;
  std::vector<Tally> read_;
};

}  // namespace cbmon::numeric
