#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "host/alerts/tracker.hpp"

namespace cbmon {

/// Names a condition whatever the protocol.
struct ConditionKey {
  ConditionKey(std::size_t rule_index, std::uint32_t word = 0, std::uint32_t other_word = 0)
      : rule(rule_index), a(std::min(word, other_word)), b(std::max(word, other_word)) {}

  std::size_t rule;
  std::uint32_t a;  ///< with `b`, the ids of a pair's words
  std::uint32_t b;

  friend bool operator<(const ConditionKey& x, const ConditionKey& y) {
    return std::tie(x.rule, x.a, x.b) < std::tie(y.rule, y.a, y.b);
  }
};

/// The conditions that are not idle.
using ConditionStates = std::map<ConditionKey, AlertState>;

/// Knows where all the alert states of a run are, so that another run can go on from them.
///
/// That run first replays the records in the windows, and its states only AlertState::follow. The protocol
/// thus ends up on the right side of the right level for every condition, and `resume` has only the timers
/// to put back.
class AlertBook {
 public:
  using Visitor = std::function<void(const ConditionKey&, AlertState&)>;

  /// Starts a replay. It comes before any group is made.
  void restore(ConditionStates saved) { saved_ = std::move(saved); }
  /// Ends the replay, whose last tick was `at`.
  void resume(const RuleSet& rules, std::int64_t at);
  [[nodiscard]] bool replaying() const { return saved_.has_value(); }
  /// Null unless replaying.
  [[nodiscard]] const ConditionStates* saved() const { return saved_ ? &*saved_ : nullptr; }

  /// The states of a fixed list of conditions, which live as long as the book.
  Tracker& track(std::size_t conditions, std::function<ConditionKey(std::uint32_t)> key_of);
  /// For a group that keeps its own states: `visit_all` shows those that are not idle to a visitor.
  void enrol(std::function<void(const Visitor&)> visit_all) { keepers_.push_back(std::move(visit_all)); }

  /// During a replay, those that were saved.
  [[nodiscard]] ConditionStates states() const;

 private:
  std::optional<ConditionStates> saved_;
  std::deque<Tracker> trackers_;
  std::vector<std::function<void(const Visitor&)>> keepers_;
};

}  // namespace cbmon
