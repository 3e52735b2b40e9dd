#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/auto_pairs/gauge.hpp"
#include "host/pairs/plan.hpp"

namespace cbmon::auto_pairs {

/// A new watch for the condition that has this slot in the list before the change.
struct WatchChange {
  std::uint32_t slot = 0;
  Watch watch;
};

/// Ascending by slot.
using WatchChanges = std::vector<WatchChange>;

struct FormerWatch {
  std::uint32_t condition = 0;
  Watch::Kind kind = Watch::Kind::implicit;
};

/// How each condition of a view is watched. The coordinator and the withholding nodes keep equal copies.
///
/// Messages name things by *slot*, which gives small numbers to what is often named: the listed conditions,
/// those that are not implicit, come first in order, and then every condition. In a node's report the
/// exact counters come before all of these.
class WatchList {
 public:
  struct Entry {
    std::uint32_t condition = 0;
    Watch watch;
    std::optional<Gauge> gauge;  ///< unless it is exact
  };

  /// Every condition begins implicit if its rule allows, and otherwise exact.
  WatchList(const PairView& view, std::uint32_t counters);

  /// Whether a message's changes name conditions of this list, with watches that their rules can have.
  [[nodiscard]] bool can_apply(const WatchChanges& changes) const;
  /// The conditions that these changes name, and how they are watched now.
  [[nodiscard]] std::vector<FormerWatch> before(const WatchChanges& changes) const;
  /// Returns the counters that have become exact, ascending.
  std::vector<std::uint32_t> apply(const WatchChanges& changes);
  /// Goes back to the beginning.
  void reset();
  /// The changes that lead from the beginning to this list.
  [[nodiscard]] WatchChanges describe() const;

  [[nodiscard]] const std::vector<Entry>& listed() const { return listed_; }
  [[nodiscard]] bool is_listed(std::uint32_t condition) const { return place_[condition] != none; }
  [[nodiscard]] Watch watch(std::uint32_t condition) const {
    return is_listed(condition) ? listed_[place_[condition]].watch : Watch{};
  }
  /// Of a condition that is not exact.
  [[nodiscard]] const Gauge& gauge(std::uint32_t condition) const {
    return is_listed(condition) ? *listed_[place_[condition]].gauge : implicit_gauge(condition);
  }
  /// Of a condition whose rule has one.
  [[nodiscard]] const Gauge& implicit_gauge(std::uint32_t condition) const {
    if (implicit_.size() == 1) return *implicit_.front();
    return *implicit_[&view_->rule_of(condition) - view_->rules.data()];
  }

  /// A quick test that passes most tables, and only those with no excess under any implicit gauge.
  [[nodiscard]] bool plainly_quiet(const PairTable& table) const {
    return static_cast<double>(table.both * table.both) <=
           quiet_square_ * static_cast<double>(table.a * table.b);
  }

  [[nodiscard]] std::uint32_t slot_of(std::uint32_t condition) const {
    return is_listed(condition) ? place_[condition] : static_cast<std::uint32_t>(listed_.size()) + condition;
  }
  /// Whether it is the `slot_of` some condition.
  [[nodiscard]] bool is_slot(std::uint32_t slot) const {
    return slot < listed_.size() || (condition_at(slot) < place_.size() && !is_listed(condition_at(slot)));
  }
  [[nodiscard]] std::uint32_t condition_at(std::uint32_t slot) const {
    return slot < listed_.size() ? listed_[slot].condition
                                 : slot - static_cast<std::uint32_t>(listed_.size());
  }

  /// The counters of the exact conditions, ascending.
  [[nodiscard]] const std::vector<std::uint32_t>& exact_counters() const { return exact_; }
  [[nodiscard]] bool is_exact(std::uint32_t counter) const { return counter_slot_[counter] != none; }
  [[nodiscard]] std::uint32_t counter_slot(std::uint32_t counter) const { return counter_slot_[counter]; }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// Makes these the listed conditions, and returns the counters that have become exact.
  std::vector<std::uint32_t> install(std::vector<Entry> listed);

  const PairView* view_;
  std::vector<std::optional<Gauge>> implicit_;  ///< of each rule
  double quiet_square_ = 1;                     ///< just below the square of their lowest threshold
  std::vector<Entry> listed_;                   ///< ascending by condition
  std::vector<std::uint32_t> place_;            ///< of each condition in `listed_`
  std::vector<std::uint32_t> exact_;
  std::vector<std::uint32_t> counter_slot_;
};

/// One for each view of a feed.
[[nodiscard]] std::vector<WatchList> initial_watch_lists(const PairFeed& feed);

}  // namespace cbmon::auto_pairs
