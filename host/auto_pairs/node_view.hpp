#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "host/auto_pairs/counter_row.hpp"
#include "host/auto_pairs/terms.hpp"
#include "host/auto_pairs/watch_list.hpp"
#include "host/protocol/protocol.hpp"
#include "host/wire/accumulator.hpp"

namespace cbmon::auto_pairs {

/// One view at one withholding node: its own counts, and what it has told the coordinator about them.
///
/// With a window in time, the coordinator takes each rise of an exact counter back by itself one window
/// later. So a rise counts as *sent*, and only the *held* rest of a pane is reported again when it expires.
class NodeView {
 public:
  /// `list` must outlive it. The coordinator knows the `counts` that it starts with, and so its fresh
  /// bounds for the listed conditions.
  NodeView(const Terms& terms, std::size_t view, const WatchList& list, std::span<const Count> counts);

  /// Takes a tick's counts, appends by slot what must be reported, and returns the counts that it holds
  /// back, which last until the next call. `scratch` is left empty.
  std::span<const Count> advance(Time at, std::span<const Count> pane, Accumulator& scratch,
                                 std::vector<Count>& changes, Work& work);

  /// Follows the list, in which a condition's watch has changed from `before`.
  void follow(std::uint32_t condition, Watch::Kind before);

  [[nodiscard]] const CounterRow& own() const { return own_; }

 private:
  struct Pane {
    Time due = 0;
    std::vector<Count> held;
    std::vector<Count> sent;
  };

  void count(std::span<const Count> counts, std::int32_t sign, Accumulator& corrections);
  std::span<const Count> keep(Time at, std::span<const Count> pane, std::span<const Count> corrections);
  /// Makes the conditions live whose joint counts are among these.
  void admit(std::span<const Count> counts);
  void test_all(Accumulator& changes, Work& work);
  /// Only these gauges depend on the number of records.
  void test_listed(Accumulator& changes, Work& work);
  void test_readers(std::span<const Count> counts, Accumulator& changes, Work& work);
  /// Tests an implicit condition, unless it is in `bounds_`.
  void test_unbounded(std::uint32_t condition, Accumulator& changes, Work& work);
  /// Revises a bound, and returns whether it belongs in `bounds_`.
  bool test(std::uint32_t condition, Bound& bound, Accumulator& changes, Work& work) const;

  const Terms& terms_;
  const PairView& view_;
  const Readers& readers_;
  const WatchList& list_;
  CounterRow own_;
  std::deque<Pane> panes_;           ///< of a window in time
  std::vector<std::uint32_t> live_;  ///< all conditions that have a joint record here, and some that had
  std::vector<std::uint8_t> is_live_;
  std::vector<std::uint32_t> suspects_;
  /// Of the bounded conditions, and of the implicit ones where it may not be 0.
  boost::unordered_flat_map<std::uint32_t, Bound> bounds_;
  bool tested_ = false;  ///< whether the counts that it started with have been
};

}  // namespace cbmon::auto_pairs
