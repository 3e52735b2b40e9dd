#include "host/pairs/alerts.hpp"

namespace cbmon {
namespace {

ConditionKey key_of(const PairView& view, std::uint32_t condition) {
  const PairRule& entry = view.rule_of(condition);
  const auto& set = std::get<PairSet>(entry.rule->subject);
  const auto [a, b] = pair_at(set, condition - entry.first);
  return {entry.index, set.keywords[a].id, set.keywords[b].id};
}

}  // namespace

PairAlerts::PairAlerts(Run& run, const PairView& view)
    : run_(run),
      view_(view),
      tracker_(run.alerts.track(view.conditions.size(),
                                [&view](std::uint32_t condition) { return key_of(view, condition); })) {}

Verdict PairAlerts::decide(std::uint32_t condition, const Tick& tick, const PairFacts& facts) {
  const PairRule& entry = view_.rule_of(condition);
  const Rule& rule = *entry.rule;
  const AlertState& state = tracker_[condition];
  const Verdict verdict = judge(rule, state.firing(), tick, facts);

  if (!run_.has_nodes() && !undefined(facts.table, rule.min_count)) run_.defined[entry.index] = true;
  if (rule.unless_before) history_complete_ = history_complete(rule, tick.origin);
  if (tracker_.advance(condition, rule, verdict == Verdict::holds, tick.at) != AlertState::Step::none) {
    const auto& set = std::get<PairSet>(rule.subject);
    const auto [a, b] = pair_at(set, condition - entry.first);
    Alert alert = pair_alert(rule, entry.index, state, tick, facts.table);
    alert.a = set.keywords[a].spelling;
    alert.b = set.keywords[b].spelling;
    run_.changes.push_back({alert, condition - entry.first});
  }
  return verdict;
}

}  // namespace cbmon
