#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/pairs/correlation.hpp"
#include "host/pairs/plan.hpp"

namespace cbmon {

/// The counters that some conditions of a view read: each once, in the order of first use. A poll's answers
/// and its references are lists of these.
class PolledCounters {
 public:
  /// `view` must outlive it.
  PolledCounters(const PairView& view, std::size_t counters) : view_(&view), place_(counters) {}

  /// Makes the list. It calls `first_use(i, count)` as it adds each counter: `count` is the member of
  /// PairTable that the counter is for `conditions[i]`.
  template <class FirstUse>
  void list(std::span<const std::uint32_t> conditions, FirstUse first_use) {
    counters_.clear();
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      const PairCondition& condition = view_->conditions[conditions[i]];
      if (add(records_counter)) first_use(i, &PairTable::records);
      if (add(condition.a)) first_use(i, &PairTable::a);
      if (add(condition.b)) first_use(i, &PairTable::b);
      if (add(condition.both)) first_use(i, &PairTable::both);
    }
  }
  void list(std::span<const std::uint32_t> conditions) {
    list(conditions, [](std::size_t, std::int64_t PairTable::*) {});
  }

  [[nodiscard]] std::span<const std::uint32_t> counters() const { return counters_; }
  /// Where a listed condition's joint count is in the list.
  [[nodiscard]] std::uint32_t place_of_both(std::uint32_t condition) const {
    return place_[view_->conditions[condition].both];
  }

  /// A listed condition's table, given a value for each counter of the list.
  [[nodiscard]] PairTable table(std::uint32_t condition, std::span<const std::uint64_t> values) const {
    const auto value = [&](std::uint32_t counter) {
      return static_cast<std::int64_t>(values[place_[counter]]);
    };
    const auto& [a, b, both] = view_->conditions[condition];
    return {value(records_counter), value(a), value(b), value(both)};
  }

 private:
  bool add(std::uint32_t counter) {
    std::uint32_t& place = place_[counter];
    if (place < counters_.size() && counters_[place] == counter) return false;
    place = static_cast<std::uint32_t>(counters_.size());
    counters_.push_back(counter);
    return true;
  }

  const PairView* view_;
  std::vector<std::uint32_t> counters_;
  std::vector<std::uint32_t> place_;  ///< of each counter in `counters_`, if it is there
};

}  // namespace cbmon
