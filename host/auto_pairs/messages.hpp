#pragma once

// All that passes between the nodes and the coordinator under `auto`. A tick has at most three rounds:
// Reports, Orders, Replies.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "host/auto_pairs/terms.hpp"
#include "host/auto_pairs/watch_list.hpp"
#include "host/pairs/panes.hpp"

namespace cbmon::auto_pairs {

/// What a withholding node has to say. From a node that was forwarding, it also says that it has stopped.
struct Report {
  std::uint32_t node = 0;
  std::uint64_t remitted = 0;  ///< bytes of credit handed to the coordinator
  /// For each view, the changes of exact counters and of bounds, by slot.
  std::vector<std::vector<Count>> changes;
};

/// The counts of one tick that a node has not sent.
struct HeldPane {
  Time at = 0;
  std::vector<Count> counts;
};

/// All that a node has withheld. After this it forwards.
struct CatchUp {
  std::uint32_t node = 0;
  std::uint64_t remitted = 0;
  std::vector<HeldPane> panes;
  /// With a window in records: the panes that `forward` would have sent as lists of records and that are
  /// still in the window. They follow unchanged, so that the coordinator can expire them by itself.
  /// In one process, where nothing reads them, only their size is right.
  Payload listings;
  bool after_sum = false;  ///< whether `forward` would have sent a sum before them
};

struct Reports {
  std::shared_ptr<const Panes> forwarded;  ///< may be null
  std::vector<Report> reports;
  std::vector<CatchUp> catch_ups;

  void clear() {
    forwarded = nullptr;
    reports.clear();
    catch_ups.clear();
  }
};

/// Tells a forwarding node to withhold.
struct Release {
  std::uint32_t node = 0;
  std::uint64_t cushion = 0;
};

struct Orders {
  std::vector<std::uint32_t> recalled;  ///< nodes that must catch up
  std::vector<std::uint32_t> kept;      ///< the other withholding nodes, if there are `changes`
  std::vector<WatchChanges> changes;    ///< of each view
  std::vector<Release> released;
  std::vector<WatchChanges> lists;  ///< for those: of each view, from the initial list

  [[nodiscard]] bool empty() const { return recalled.empty() && kept.empty() && released.empty(); }
};

/// A node's counts of the counters that the orders made exact, view by view.
struct Reply {
  std::uint32_t node = 0;
  std::vector<std::uint32_t> counts;
};

struct Replies {
  std::vector<Reply> replies;
  std::vector<CatchUp> catch_ups;
};

// The sizes of sections, tag not included.
[[nodiscard]] std::uint64_t size_of(const Report& report);
[[nodiscard]] std::uint64_t size_of(const Reply& reply);
[[nodiscard]] std::uint64_t size_of(const std::vector<WatchChanges>& views);
[[nodiscard]] std::uint64_t size_of(const CatchUp& catch_up, const Terms& terms);
/// What a pane adds to the size of a CatchUp.
[[nodiscard]] std::uint64_t size_of(const HeldPane& pane, const Terms& terms);

/// What the coordinator pays a node in advance for a Reply of so many counts.
constexpr Credit reply_grant(std::size_t counts) {
  return counts == 0 ? 0 : price_of(bare_message_bytes + counts);
}

void charge(Traffic& traffic, const Reports& reports, const Terms& terms);
void charge(Traffic& traffic, const Orders& orders);
void charge(Traffic& traffic, const Replies& replies, const Terms& terms);

}  // namespace cbmon::auto_pairs
