#include "host/cluster/decisions.hpp"

#include <algorithm>

#include "host/replay/identity.hpp"
#include "host/replay/saved_conditions.hpp"
#include "host/text/word_table.hpp"

namespace cbmon::cluster {

Decisions::Decisions(const RuleSet& rules, const Progress& earlier, bool saves)
    : rules_(rules), saves_(saves) {
  if (!earlier.ticks_in_records && earlier.tick_length == rules.every.length)
    last_tick = saved_tick = earlier.decided;

  WordTable words;
  for (const std::string& keyword : rules.schema.keywords) words.add(keyword);
  const auto word_id = [&](std::string_view word) {
    if (words.find(word) == WordTable::none) alerts.words.emplace_back(word);
    return words.add(word);
  };
  for (std::size_t index = 0; index < rules.rules.size(); ++index) {
    identities_.push_back(identity_of(rules.rules[index], rules, 0));
    const auto saved = std::ranges::find(earlier.rules, identities_.back(), &SavedRule::identity);
    if (saved == earlier.rules.end()) continue;
    origin = saved->origin.value_or(never);
    load_conditions(*saved, rules.rules[index], index, word_id, alerts.states);
  }
}

Progress Decisions::progress() const {
  Progress progress{false, rules_.every.length, 0, 0, last_tick, last_tick, {}};
  for (const std::string& identity : identities_)
    progress.rules.push_back({identity, 0, origin == never ? std::nullopt : std::optional(origin), {}});
  const std::vector<std::string>& keywords = rules_.schema.keywords;
  const auto spelling = [&](std::uint32_t word) -> std::string_view {
    return word < keywords.size() ? keywords[word] : alerts.words[word - keywords.size()];
  };
  save_conditions(alerts.states, spelling, progress.rules);
  return progress;
}

}  // namespace cbmon::cluster
