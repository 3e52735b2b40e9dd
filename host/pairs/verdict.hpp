#pragma once

#include <cstdint>

#include "host/pairs/correlation.hpp"
#include "host/window/tick.hpp"

namespace cbmon {

/// What the coordinator must know to decide a pair.
struct PairFacts {
  PairTable table;
  std::uint32_t holders = 0;  ///< nodes with a record that contains both; only for `min_nodes`
  PairTable before;           ///< only for `unless_before`
};

enum class Verdict : std::uint8_t {
  fails,      ///< the comparison does not hold, or the pair is undefined
  held_back,  ///< it holds, but `min_together`, `min_nodes` or `unless_before` forbids a start
  holds,
};

/// The first tick at which `unless_before` has both its periods, given where the ticks began.
inline Time history_complete(const Rule& rule, std::int64_t origin) {
  return after(after(origin, rule.window.length), rule.unless_before->window);
}

/// Whether `unless_before` forbids a start.
inline bool correlated_before(const Rule& rule, const Tick& tick, const PairTable& before) {
  if (!rule.unless_before) return false;
  if (tick.at < history_complete(rule, tick.origin)) return true;
  return !undefined(before, 1) && compare(before, rule.unless_before->above) > 0;
}

inline Verdict judge(const Rule& rule, bool firing, const Tick& tick, const PairFacts& facts) {
  if (!comparison_holds(rule, firing, facts.table)) return Verdict::fails;
  if (firing) return Verdict::holds;
  const bool held_back = static_cast<std::uint64_t>(facts.table.both) < rule.min_together ||
                         facts.holders < rule.min_nodes || correlated_before(rule, tick, facts.before);
  return held_back ? Verdict::held_back : Verdict::holds;
}

/// The alert for a pair that has just fired or resolved, without its keywords.
inline Alert pair_alert(const Rule& rule, std::size_t index, const AlertState& state, const Tick& tick,
                        const PairTable& table) {
  Alert alert;
  alert.tick = tick.at;
  alert.since = state.since();
  alert.rule = index;
  alert.firing = state.firing();
  if (const auto reason = undefined(table, rule.min_count)) {
    alert.reason = *reason;
  } else {
    alert.value = correlation(table);
  }
  alert.records = table.records;
  alert.counts = {static_cast<std::uint64_t>(table.a), static_cast<std::uint64_t>(table.b),
                  static_cast<std::uint64_t>(table.both)};
  return alert;
}

}  // namespace cbmon
