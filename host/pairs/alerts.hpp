#pragma once

#include <cstdint>
#include <vector>

#include "host/alerts/tracker.hpp"
#include "host/pairs/plan.hpp"
#include "host/pairs/verdict.hpp"
#include "host/protocol/group.hpp"

namespace cbmon {

/// Marks in Run::defined the view's rules that have a value, given `count(counter)` of some of the window's
/// records; more records never take a value away. Returns whether all have had one.
template <class CountOf>
bool note_defined(Run& run, const PairView& view, CountOf count) {
  bool all_defined = true;
  for (const PairRule& entry : view.rules) {
    for (std::uint32_t condition = entry.first; condition < entry.last && !run.defined[entry.index];
         ++condition) {
      const PairCondition& counters = view.conditions[condition];
      run.defined[entry.index] = !undefined({count(records_counter), count(counters.a), count(counters.b), 0},
                                            entry.rule->min_count);
    }
    all_defined = all_defined && run.defined[entry.index];
  }
  return all_defined;
}

/// The coordinator's alert states for one view, under any protocol.
class PairAlerts {
 public:
  PairAlerts(Run& run, const PairView& view);

  [[nodiscard]] const AlertState& state(std::uint32_t condition) const { return tracker_[condition]; }

  /// Decides a condition from exact facts, and adds any change to Run::changes. It must be called when
  /// the verdict may have changed, and for the conditions of `append_due`; more often does no harm.
  Verdict decide(std::uint32_t condition, const Tick& tick, const PairFacts& facts);

  /// Appends the conditions whose timers have run out.
  void append_due(const Tick& tick, std::vector<std::uint32_t>& conditions) const {
    tracker_.append_due(tick.at, conditions);
  }

  /// When a timer runs out, or `unless_before` first has its history.
  [[nodiscard]] Time next_event() const {
    return std::min(tracker_.next_deadline(), history_complete_ > run_.now ? history_complete_ : never);
  }

 private:
  Run& run_;
  const PairView& view_;
  Tracker& tracker_;
  Time history_complete_ = never;
};

}  // namespace cbmon
