#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "host/auto_pairs/counter_row.hpp"
#include "host/auto_pairs/messages.hpp"
#include "host/auto_pairs/wake_queue.hpp"

namespace cbmon::auto_pairs {

/// What the withholding nodes have told the coordinator about their own counts in one view. It mirrors their
/// NodeViews.
class Withheld {
 public:
  struct Account {
    explicit Account(std::size_t counters) : told(counters) {}

    [[nodiscard]] Bound bound(std::uint32_t condition) const {
      const auto entry = bounds.find(condition);
      return entry == bounds.end() ? 0 : entry->second;
    }

    CounterRow told;                                         ///< true of the exact counters only
    boost::unordered_flat_map<std::uint32_t, Bound> bounds;  ///< those that are not 0
    std::deque<HeldPane> sent;                               ///< rises, until they leave a window in time
  };

  Withheld(const PairView& view, std::uint32_t counters);

  void open(std::uint32_t node, std::span<const Count> counts);
  /// Forgets a node, and returns the rises that it sent and that are still in the window.
  std::deque<HeldPane> close(std::uint32_t node);

  /// Takes back the rises that have left the window, and returns whether there were any.
  bool expire(Time at);
  /// Takes a report, and appends the implicit conditions whose bounds rose.
  void read(Time at, std::uint32_t node, std::span<const Count> changes, std::vector<std::uint32_t>& raised);
  /// Takes a reply.
  void learn(std::uint32_t node, std::span<const std::uint32_t> counters,
             std::span<const std::uint32_t> counts);

  /// Changes the list as the nodes do, and returns the counters that they will tell.
  std::vector<std::uint32_t> change_list(const WatchChanges& changes);
  /// Only while no node withholds.
  void reset_list() { list_.reset(); }

  [[nodiscard]] const WatchList& list() const { return list_; }
  [[nodiscard]] const std::map<std::uint32_t, Account>& accounts() const { return accounts_; }
  /// The sum of the nodes' bounds.
  [[nodiscard]] std::int64_t bounds(std::uint32_t condition) const { return bounds_[condition]; }
  /// The pooled counts of an exact condition, given those that were forwarded.
  [[nodiscard]] PairTable pooled(const PairCondition& condition, const PairTable& known) const {
    return {known.records + told_[records_counter], known.a + told_[condition.a],
            known.b + told_[condition.b], known.both + told_[condition.both]};
  }

  [[nodiscard]] Time next_event() const { return wake_queue_.next_due(); }

 private:
  void add(Account& account, std::uint32_t counter, std::int32_t change);
  void set_bound(Account& account, std::uint32_t condition, Bound bound);

  const PairView& view_;
  WatchList list_;
  std::map<std::uint32_t, Account> accounts_;  ///< by node
  std::vector<std::int64_t> told_;             ///< of each counter, over the nodes
  std::vector<std::int64_t> bounds_;           ///< of each condition, over the nodes
  WakeQueue wake_queue_;
};

}  // namespace cbmon::auto_pairs
