#include "host/discovery/search.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "host/discovery/holders.hpp"
#include "host/discovery/shard_counts.hpp"
#include "host/text/keyword.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {

bool needs_co_occurrence(const Rule& rule) {
  return least_to_start(rule) > 0 || (rule.comparison == Comparison::greater && rule.threshold.value >= 0);
}

PairSearch::PairSearch(Run& run, std::size_t rule)
    : run_(run),
      index_(rule),
      rule_(run.rules.rules[rule]),
      set_(std::get<PairSet>(rule_.subject)),
      least_(std::max<std::int64_t>(least_to_start(rule_), 1)),
      selection_(rule_.where),
      listed_at_(set_.keywords.size()),
      now_{Window(rule_.window, run.rules.max_age), make_counts(least_)} {
  if (rule_.unless_before) {
    before_.emplace(Period<Postings>{
        Window({Extent::Unit::time, rule_.unless_before->window}, std::nullopt, rule_.window.length), {}});
  }
  if (set_.kind == PairSet::Kind::all_words) {
    selection_.drop_keywords(phrases_of(run.rules.schema.keywords));
    enrol();
    return;
  }
  const auto id_at = [&](std::uint32_t place) { return set_.keywords[place].id; };
  std::iota(listed_at_.begin(), listed_at_.end(), 0U);
  std::sort(listed_at_.begin(), listed_at_.end(),
            [&](std::uint32_t x, std::uint32_t y) { return id_at(x) < id_at(y); });
  std::vector<std::uint32_t> ids(listed_at_.size());
  std::transform(listed_at_.begin(), listed_at_.end(), ids.begin(), id_at);
  selection_.keep_keywords(ids);
  enrol();
}

CoOccurrences PairSearch::make_counts(std::uint64_t notable) {
  const auto spelling = [this](std::uint32_t word) -> std::string_view {
    if (listed_at_.empty()) return run_.spelling(word);
    return run_.rules.schema.keywords[set_.keywords[listed_at_[word]].id];
  };
  return CoOccurrences(keep_to_shard(make_sparse_counts(run_.use_backend(), notable), run_.shard, spelling));
}

void PairSearch::enrol() {
  // The selection numbers a list's keywords afresh, in the order of their ids.
  const auto id_at = [this](std::uint32_t place) { return set_.keywords[place].id; };
  run_.alerts.enrol([this, id_at](const AlertBook::Visitor& visit) {
    const auto id_of = [&](std::uint32_t own) { return listed_at_.empty() ? own : id_at(listed_at_[own]); };
    for (auto& [pair, watch] : watched_) {
      if (!watch.state.idle()) visit({index_, id_of(pair.first), id_of(pair.second)}, watch.state);
      next_deadline_ = std::min(next_deadline_, watch.state.deadline());  // the end of a replay starts timers
    }
  });
  if (!run_.alerts.replaying()) return;
  const auto own_id = [&](std::uint32_t id) {
    if (listed_at_.empty()) return id;
    return static_cast<std::uint32_t>(std::ranges::lower_bound(listed_at_, id, {}, id_at) -
                                      listed_at_.begin());
  };
  for (const auto& [key, state] : *run_.alerts.saved()) {
    if (key.rule == index_) watched_[{own_id(key.a), own_id(key.b)}].state = state.at_replay_start();
  }
}

void PairSearch::advance(const Tick& tick) {
  const std::shared_ptr<const Records> records = selection_.apply(tick.records);
  risen_.clear();
  now_.window.advance(tick, records);
  if (before_) before_->window.advance(tick, records);
  count_periods(records->words.size());
  for (const KeywordPair& pair : risen_) watched_.try_emplace(pair);

  const Time complete = before_ ? history_complete(rule_, tick.origin) : never;
  next_deadline_ = complete > tick.at ? complete : never;
  decide_all(tick);
  if (!run_.defined[index_]) run_.defined[index_] = any_pair_defined();
}

void PairSearch::count_periods(std::size_t new_words) {
  constexpr std::size_t words_worth_a_thread = 2000;
  std::array<std::uint64_t, 2> updates{};
  parallel_ranges(before_ ? 2 : 1, new_words < words_worth_a_thread ? 2 : 1,
                  [&](std::size_t first, std::size_t last) {
                    if (first == 0)
                      updates[0] = now_.counts.apply(now_.window.added(), now_.window.expired(), risen_);
                    if (last == 2)
                      updates[1] = before_->counts.apply(before_->window.added(), before_->window.expired());
                  });
  run_.work.updates += updates[0] + updates[1];
}

Time PairSearch::next_event() const {
  return std::min({now_.window.next_event(), before_ ? before_->window.next_event() : never, next_deadline_});
}

void PairSearch::decide_all(const Tick& tick) {
  pairs_.clear();
  for (const auto& [pair, watch] : watched_) pairs_.push_back(pair);
  const std::span<const SparseCount> counts = now_.counts.read(pairs_);

  // The dearer facts are fetched only for the pairs that would start without them.
  starters_.clear();
  auto count = counts.begin();
  for (auto& [pair, watch] : watched_) {
    const SparseCount both = *count++;
    const PairTable table = now_.counts.table(pair, both);
    const bool holds = comparison_holds(rule_, watch.state.firing(), table);
    if (holds && !watch.state.firing()) {
      starters_.push_back({pair, &watch, both.version, {table, rule_.min_nodes, {}}});
    } else {
      settle(pair, watch.state, holds, tick, table);
    }
  }
  if (before_) read_before();
  if (rule_.min_nodes != 0) read_holders(tick);
  for (const Starter& starter : starters_) {
    const bool holds = judge(rule_, false, tick, starter.facts) == Verdict::holds;
    settle(starter.pair, starter.watch->state, holds, tick, starter.facts.table);
  }
  for (const KeywordPair& pair : done_) watched_.erase(pair);
  done_.clear();
}

void PairSearch::read_before() {
  for (Starter& starter : starters_) {
    std::unique_ptr<Postings::Joint>& joint = starter.watch->before;
    if (!joint) joint = std::make_unique<Postings::Joint>();
    starter.facts.before = before_->counts.table(starter.pair, *joint);
  }
}

void PairSearch::read_holders(const Tick& tick) {
  pairs_.clear();
  std::vector<Starter*> uncounted;
  for (Starter& starter : starters_) {
    if (starter.watch->holders_version == starter.version) {
      starter.facts.holders = starter.watch->holders;
    } else if (judge(rule_, false, tick, starter.facts) == Verdict::holds) {
      pairs_.push_back(starter.pair);
      uncounted.push_back(&starter);
    }
  }
  if (uncounted.empty()) return;
  const std::vector<std::uint32_t> holders = count_holders(now_.window, now_.counts.words().size(), pairs_);
  for (std::size_t i = 0; i < uncounted.size(); ++i) {
    Starter& starter = *uncounted[i];
    starter.facts.holders = starter.watch->holders = holders[i];
    starter.watch->holders_version = starter.version;
  }
}

void PairSearch::settle(KeywordPair pair, AlertState& state, bool holds, const Tick& tick,
                        const PairTable& table) {
  if (run_.alerts.replaying()) {
    state.follow(holds);
  } else if (state.advance(rule_, holds, tick.at) != AlertState::Step::none) {
    announce(pair, state, tick, table);
  }
  next_deadline_ = std::min(next_deadline_, state.deadline());
  if (state.idle() && table.both < least_) done_.push_back(pair);
}

void PairSearch::announce(KeywordPair pair, const AlertState& state, const Tick& tick, PairTable table) {
  const bool listed = !listed_at_.empty();
  std::pair<std::uint64_t, std::uint64_t> places;
  if (listed) places = {listed_at_[pair.first], listed_at_[pair.second]};
  std::string_view a = listed ? set_.keywords[places.first].spelling : run_.spelling(pair.first);
  std::string_view b = listed ? set_.keywords[places.second].spelling : run_.spelling(pair.second);
  if (listed ? places.first > places.second : a > b) {
    std::swap(places.first, places.second);
    std::swap(a, b);
    std::swap(table.a, table.b);
  }
  Alert alert = pair_alert(rule_, index_, state, tick, table);
  alert.a = a;
  alert.b = b;
  run_.changes.push_back({alert, places.first << 32 | places.second});
}

bool PairSearch::any_pair_defined() const {
  const auto usable = [&](std::uint32_t count) {
    return count != 0 && count >= rule_.min_count && count < now_.counts.records();
  };
  return std::count_if(now_.counts.words().begin(), now_.counts.words().end(), usable) >= 2;
}

}  // namespace cbmon
