#include "host/discovery/window_words.hpp"

#include <algorithm>
#include <utility>

#include "host/text/sort_ids.hpp"

namespace cbmon {
namespace {

constexpr std::size_t cached_ids = std::size_t{1} << 18;

}  // namespace

WindowWords::WindowWords(const RuleSet& rules, Spelling source, std::size_t spare_words)
    : source_(std::move(source)),
      keywords_(rules.schema.keywords.size()),
      spare_words_(spare_words),
      words_(rules.schema.keywords.begin(), rules.schema.keywords.end()),
      last_tick_(keywords_),
      cache_(cached_ids) {
  for (const Rule& rule : rules.rules) {
    if (rule.window.in_records() || rule.conditions() != 0) continue;
    reach_ = std::max(reach_, after(rule.window.length, rule.unless_before ? rule.unless_before->window : 0));
  }
}

Tick WindowWords::rename(Tick tick) {
  const std::shared_ptr<Records> records = batches_.take();
  *records = *tick.records;
  for (std::uint32_t& word : records->words) {
    word = own_id(word);
    last_tick_[word] = tick.at;
  }
  // The ids are usually the source's own until some word has been forgotten.
  if (records->words != tick.records->words) sort_words(*records);
  tick.records = records;
  return tick;
}

inline std::uint32_t WindowWords::own_id(std::uint32_t source) {
  if (source < keywords_) return source;
  Renamed& cached = cache_[source % cached_ids];
  if (cached.source != source) cached = {source, intern(source_(source))};
  return cached.own;
}

std::uint32_t WindowWords::intern(std::string_view word) {
  if (const auto known = ids_.find(word); known != ids_.end()) return known->second;
  if (free_.empty()) {
    free_.push_back(static_cast<std::uint32_t>(words_.size()));
    words_.emplace_back();
    last_tick_.emplace_back();
  }
  const std::uint32_t id = free_.back();
  free_.pop_back();
  words_[id] = word;
  ids_.emplace(words_[id], id);
  return id;
}

void WindowWords::forget(Time at, const Groups& groups, const ConditionStates& states) {
  std::vector<bool> held(words_.size());
  for (const auto& group : groups) group->mark_words(held);
  for (const auto& [condition, state] : states) held[condition.a] = held[condition.b] = true;

  for (auto id = static_cast<std::uint32_t>(keywords_); id < words_.size(); ++id) {
    if (held[id] || after(last_tick_[id], reach_) > at) continue;
    ids_.erase(words_[id]);
    std::string().swap(words_[id]);
    last_tick_[id] = never;
    free_.push_back(id);
  }
  kept_ = ids_.size();
  std::ranges::fill(cache_, Renamed{});
}

}  // namespace cbmon
