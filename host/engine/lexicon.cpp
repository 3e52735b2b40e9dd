#include "host/engine/lexicon.hpp"

namespace cbmon {
namespace {

/// The states with `new_id` of each word that is no keyword.
template <class NewId>
ConditionStates renumbered(const ConditionStates& states, std::uint32_t keywords, NewId new_id) {
  ConditionStates result;
  for (const auto& [key, state] : states) {
    const bool is_pair = key.a != key.b;
    const std::uint32_t a = is_pair && key.a >= keywords ? new_id(key.a) : key.a;
    const std::uint32_t b = is_pair && key.b >= keywords ? new_id(key.b) : key.b;
    result.emplace(ConditionKey(key.rule, a, b), state);
  }
  return result;
}

}  // namespace

Lexicon::Lexicon(const Schema& schema) : keywords_(static_cast<std::uint32_t>(schema.keywords.size())) {
  for (std::uint32_t id = 0; id < keywords_; ++id) words_.add(schema.keywords[id]);
}

SavedAlerts Lexicon::save(const ConditionStates& states) const {
  WordTable named;
  SavedAlerts saved;
  saved.states =
      renumbered(states, keywords_, [&](std::uint32_t id) { return keywords_ + named.add(spelling(id)); });
  for (std::uint32_t id = 0; id < named.size(); ++id) saved.words.emplace_back(named.word(id));
  return saved;
}

ConditionStates Lexicon::restore(const SavedAlerts& saved) {
  return renumbered(saved.states, keywords_,
                    [&](std::uint32_t id) { return id_of(saved.words.at(id - keywords_)); });
}

}  // namespace cbmon
