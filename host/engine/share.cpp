#include "host/engine/share.hpp"

#include <fmt/core.h>

#include "cbmon/error.hpp"
#include "host/discovery/groups.hpp"
#include "host/engine/groups.hpp"

namespace cbmon {

Share::Share(const RuleSet& rules, Shard shard, Protocol protocol) : whole_(rules), shard_(shard) {
  if (shard.count != 1) reduced_ = rules;
  for (std::size_t index = 0; index < rules.rules.size(); ++index) {
    const Rule& rule = rules.rules[index];
    const auto* set = std::get_if<PairSet>(&rule.subject);
    const std::uint64_t own = set != nullptr ? count_own(*set) : shard.has(shard.lot_of(rule.name)) ? 1 : 0;
    conditions_ += own;
    if (own != 0 || rule.conditions() == 0) own_rules_.push_back(index);

    if (!reduced_ || set == nullptr || set->kind == PairSet::Kind::all_words) continue;
    const bool searched = is_discovery(rule) && !tests_every_cell(protocol);
    // A share that is too large to list is refused when the groups are made.
    if (!searched && own <= max_listed_conditions) reduced_->rules[index].subject = own_pairs(*set);
  }
}

std::vector<std::uint32_t> Share::lots_of(const PairSet& set) const {
  std::vector<std::uint32_t> lots;
  lots.reserve(set.keywords.size());
  for (const Keyword& keyword : set.keywords)
    lots.push_back(shard_.lot_of(whole_.schema.keywords[keyword.id]));
  return lots;
}

std::uint64_t Share::count_own(const PairSet& set) const {
  if (shard_.count == 1) return set.size();
  const std::vector<std::uint32_t> lots = lots_of(set);
  std::uint64_t count = 0;
  for (const auto& [a, b] : set.pairs) count += shard_.has(lots[a], lots[b]) ? 1 : 0;
  if (set.kind != PairSet::Kind::all_listed) return count;
  std::vector<std::uint64_t> earlier(shard_.count);  // keywords of each lot
  for (const std::uint32_t lot : lots) {
    count += earlier[shard_.partner_of(lot)];
    ++earlier[lot];
  }
  return count;
}

PairSet Share::own_pairs(const PairSet& set) const {
  constexpr std::uint32_t unused = UINT32_MAX;
  const std::vector<std::uint32_t> lots = lots_of(set);
  PairSet own;
  std::vector<std::uint32_t> places(lots.size(), unused);
  const auto place_of = [&](std::uint32_t keyword) {
    if (places[keyword] == unused) {
      places[keyword] = static_cast<std::uint32_t>(own.keywords.size());
      own.keywords.push_back(set.keywords[keyword]);
    }
    return places[keyword];
  };
  set.for_each_pair([&](std::uint32_t a, std::uint32_t b) {
    if (!shard_.has(lots[a], lots[b])) return;
    const std::uint32_t first = place_of(a);
    own.pairs.emplace_back(first, place_of(b));
  });
  return own;
}

void Share::require_own(const ConditionStates& saved, const Spelling& spelling) const {
  if (shard_.count == 1) return;
  const std::vector<std::string>& keywords = whole_.schema.keywords;
  const auto lot_of = [&](std::uint32_t word) {
    return shard_.lot_of(word < keywords.size() ? std::string_view(keywords[word]) : spelling(word));
  };
  for (const auto& [key, state] : saved) {
    const Rule& rule = whole_.rules[key.rule];
    const bool is_pair = std::holds_alternative<PairSet>(rule.subject);
    if (is_pair ? shard_.has(lot_of(key.a), lot_of(key.b)) : shard_.has(shard_.lot_of(rule.name))) continue;
    throw UsageError(
        fmt::format("the saved state has an alert of rule {} that shard {}/{} does not decide; keep "
                    "--shard as it was, or give each shard a new --state",
                    rule.name, shard_.index + 1, shard_.count));
  }
}

}  // namespace cbmon
