#include "host/replay/cohort.hpp"

#include <algorithm>

#include "host/replay/ticks.hpp"

namespace cbmon {
namespace {

RuleSet rules_of(const RuleSet& all, const std::vector<std::size_t>& members) {
  RuleSet some;
  some.every = {Extent::Unit::time, all.every.length};  // records that are counted have their number as time
  some.max_age = all.max_age;
  some.schema = all.schema;
  for (const std::size_t member : members) some.rules.push_back(all.rules[member]);
  return some;
}

std::optional<ConditionStates> states_of(const std::optional<ConditionStates>& all,
                                         const std::vector<std::size_t>& members) {
  if (!all) return std::nullopt;
  ConditionStates some;
  for (const auto& [key, state] : *all) {
    const auto member = std::ranges::lower_bound(members, key.rule);
    if (member != members.end() && *member == key.rule)
      some.emplace(ConditionKey(member - members.begin(), key.a, key.b), state);
  }
  return some;
}

}  // namespace

Cohort::Cohort(const RuleSet& all, std::vector<std::size_t> members, const EngineOptions& options,
               std::optional<Time> origin, const std::optional<ConditionStates>& saved, AlertHandler sink)
    : members_(std::move(members)),
      rules_(rules_of(all, members_)),
      engine_(
          rules_, options,
          [this, sink = std::move(sink)](Alert alert) {
            alert.rule = members_[alert.rule];
            sink(alert);
          },
          states_of(saved, members_)),
      origin_(origin),
      waiting_(rules_.every.length) {}

void Cohort::run_until(Time last) {
  if (!begun_) begin(last);
  while (waiting_.has_until(last)) engine_.push(waiting_.pop());
  engine_.run_until(last);
}

void Cohort::begin(Time last) {
  const bool has_records = waiting_.has_until(last);
  const Time first = has_records ? waiting_.first_tick() : last;
  if (has_records) origin_ = std::min(origin_.value_or(never), first - rules_.every.length);
  if (!origin_ || *origin_ >= last) return;
  engine_.begin(*origin_, first);
  begun_ = true;
}

ConditionStates Cohort::states() const {
  ConditionStates states;
  for (const auto& [key, state] : engine_.states())
    states.emplace(ConditionKey(members_[key.rule], key.a, key.b), state);
  return states;
}

}  // namespace cbmon
