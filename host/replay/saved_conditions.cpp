#include "host/replay/saved_conditions.hpp"

namespace cbmon {

void save_conditions(const ConditionStates& states, const Spelling& spelling, std::vector<SavedRule>& rules) {
  for (const auto& [key, state] : states) {
    const bool is_pair = key.a != key.b;
    const auto text = [&](std::uint32_t word) { return std::string(is_pair ? spelling(word) : ""); };
    rules[key.rule].conditions.push_back(
        {text(key.a), text(key.b), state.firing(), state.holds(), state.since(), state.deadline()});
  }
}

void load_conditions(const SavedRule& saved, const Rule& rule, std::size_t index,
                     const std::function<std::uint32_t(std::string_view)>& word_id, ConditionStates& states) {
  const bool has_pairs = std::holds_alternative<PairSet>(rule.subject);
  for (const SavedCondition& it : saved.conditions) {
    states.emplace(has_pairs ? ConditionKey(index, word_id(it.a), word_id(it.b)) : ConditionKey(index),
                   AlertState(it.firing, it.holds, it.since, it.deadline));
  }
}

}  // namespace cbmon
