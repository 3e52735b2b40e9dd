#include "host/replay/live_engine.hpp"

#include <algorithm>
#include <numeric>

#include "host/engine/add_work.hpp"
#include "host/replay/identity.hpp"
#include "host/replay/retention.hpp"
#include "host/replay/saved_conditions.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon {
namespace {

bool same_ticks(const RuleSet& rules, const Progress& progress) {
  return progress.ticks_in_records == rules.every.in_records() && progress.tick_length == rules.every.length;
}

}  // namespace

LiveEngine::LiveEngine(const RuleSet& rules, EngineOptions options, const Progress& earlier,
                       const History& history, AlertHandler sink)
    : rules_(rules),
      every_(rules.every.length),
      deal_nodes_(options.deal_nodes),
      dealer_(deal_nodes_, ""),
      sink_(std::move(sink)),
      recorder_(rules.schema, history),
      generation_(earlier.generation),
      records_(earlier.records) {
  if (same_ticks(rules, earlier)) {
    closed_ = earlier.closed;
    replay_until_ = earlier.decided;
  }
  make_cohorts(earlier, std::move(options));
  trim();
  for (const Stretch& stretch : recorder_.history().stretches) hand_out(stretch);
  run_until(std::min(closed_, replay_until_));
}

void LiveEngine::make_cohorts(const Progress& earlier, EngineOptions options) {
  std::map<std::uint32_t, std::vector<std::size_t>> members;
  std::map<std::uint32_t, std::optional<Time>> origins;
  ConditionStates states;
  for (std::size_t index = 0; index < rules_.rules.size(); ++index) {
    const Rule& rule = rules_.rules[index];
    identities_.push_back(identity_of(rule, rules_, deal_nodes_));
    const auto saved = std::ranges::find(earlier.rules, identities_.back(), &SavedRule::identity);
    const bool is_new = saved == earlier.rules.end();
    if (is_new) generation_ = earlier.generation + 1;
    generations_.push_back(is_new ? generation_ : saved->generation);
    members[generations_.back()].push_back(index);
    if (is_new) continue;
    origins[saved->generation] = saved->origin;
    load_conditions(
        *saved, rule, index, [this](std::string_view word) { return recorder_.word_id(word); }, states);
  }

  options.deal_nodes = 0;
  options.spare_words.reset();  // words are forgotten when another engine takes over
  options.spelling = [this](std::uint32_t word) -> std::string_view { return history().names.words[word]; };
  std::optional<ConditionStates> saved;
  if (replay_until_ != long_ago) saved = std::move(states);
  for (const auto& [generation, indexes] : members) {
    cohorts_.try_emplace(generation, rules_, indexes, options, origins[generation], saved,
                         [this](const Alert& alert) { alerts_.push_back(alert); });
  }
}

bool LiveEngine::add(Records records, Vocabulary& vocabulary) {
  if (records.empty()) return true;
  if (rules_.every.in_records())
    std::iota(records.time.begin(), records.time.end(), static_cast<Time>(records_));
  recorder_.rename_nodes(records, dealer_.deal(records, records_, vocabulary.nodes));
  recorder_.rename_words(records, vocabulary.words);
  records_ += records.size();
  const bool in_time = ran_until_ <= closed_ || std::ranges::min(records.time) >= ran_until_;
  const Stretch stretch{generation_, std::make_shared<const Records>(std::move(records))};
  recorder_.add(stretch);
  if (in_time) hand_out(stretch);
  return in_time;
}

void LiveEngine::hand_out(const Stretch& stretch) {
  for (auto& [generation, cohort] : cohorts_) {
    if (generation <= stretch.generation) cohort.add(*stretch.records);
  }
}

void LiveEngine::close(Time time) {
  closed_ = std::max(closed_, tick_at_or_before(time, every_));
  run_until(closed_);
  if (recorder_.overgrown()) trim();
}

void LiveEngine::decide_early(Time time) { run_until(tick_of(time, every_)); }

void LiveEngine::run_until(Time last) {
  if (last <= ran_until_) return;
  if (ran_until_ < replay_until_) {
    run_cohorts(std::min(last, replay_until_));
    replay_stats_ = {};
    replay_stats_ = stats();
    if (ran_until_ < replay_until_) return;
    for (auto& [generation, cohort] : cohorts_) cohort.resume(replay_until_);
  }
  if (last > ran_until_) run_cohorts(last);
}

void LiveEngine::run_cohorts(Time last) {
  for (auto& [generation, cohort] : cohorts_) cohort.run_until(last);
  ran_until_ = last;
  if (cohorts_.size() > 1)
    std::ranges::stable_sort(alerts_, {},
                             [](const Alert& alert) { return std::pair(alert.tick, alert.rule); });
  for (Alert& alert : alerts_) {
    alert.tick = shown(alert.tick);
    alert.since = shown(alert.since);
    sink_(alert);
  }
  alerts_.clear();
}

std::int64_t LiveEngine::shown(Time tick) const {
  return rules_.every.in_records() ? std::min(tick, static_cast<Time>(records_)) : tick;
}

void LiveEngine::trim() { recorder_.keep_only(records_needed(history(), rules_, generations_, decided())); }

Time LiveEngine::decided() const {
  return std::max(replay_until_, ran_until_ > closed_ ? ran_until_ - every_ : ran_until_);
}

Progress LiveEngine::progress() const {
  Progress progress{rules_.every.in_records(), every_, generation_, records_, closed_, decided(), {}};
  for (std::size_t index = 0; index < identities_.size(); ++index)
    progress.rules.push_back(
        {identities_[index], generations_[index], cohorts_.at(generations_[index]).origin(), {}});
  const Spelling spelling = [this](std::uint32_t word) -> std::string_view {
    return history().names.words[word];
  };
  for (const auto& [generation, cohort] : cohorts_)
    save_conditions(cohort.states(), spelling, progress.rules);
  return progress;
}

EngineStats LiveEngine::stats() const {
  EngineStats sum = cohorts_.begin()->second.stats();
  for (auto other = std::next(cohorts_.begin()); other != cohorts_.end(); ++other) {
    EngineStats part = other->second.stats();
    part.ticks = 0;  // the oldest cohort has had them all
    add_work(sum, part);
    sum.undefined_rules.clear();
  }
  add_work(sum, replay_stats_, -1);
  sum.conditions = rules_.conditions();
  return sum;
}

}  // namespace cbmon
