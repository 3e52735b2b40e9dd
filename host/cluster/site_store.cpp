#include "host/cluster/site_store.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/replay/identity.hpp"
#include "host/replay/retention.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon::cluster {

SiteStore::SiteStore(const RuleSet& rules, const SiteOptions& options, const Progress& earlier,
                     const History& history)
    : rules_(rules),
      options_(options),
      every_(rules.every.length),
      dealer_(options.engine.deal_nodes, options.name + "/"),
      recorder_(rules.schema, history),
      records_(earlier.records),
      read_{earlier.closed},
      vouched_(read_),
      last_tick_(earlier.closed),
      floor_(earlier.decided) {
  for (const Rule& rule : rules.rules) {
    identities_.push_back(identity_of(rule, rules, options.engine.deal_nodes));
    if (earlier.rules.empty()) continue;
    const auto saved = std::ranges::find(earlier.rules, identities_.back(), &SavedRule::identity);
    if (saved == earlier.rules.end()) {
      throw UsageError(fmt::format(
          "the rule {} is new or has changed, and the saved records cannot fill its window; start with an "
          "empty state folder, so that the input is read again",
          rule.name));
    }
    origin_ = saved->origin.value_or(never);
  }
  for (const Stretch& stretch : recorder_.history().stretches) note_ticks(*stretch.records);
}

std::shared_ptr<const Records> SiteStore::add(Records records, Vocabulary& vocabulary) {
  recorder_.rename_nodes(records, dealer_.deal(records, records_, vocabulary.nodes));
  recorder_.rename_words(records, vocabulary.words);
  records_ += records.size();
  note_ticks(records);
  if (began_ == long_ago) began_ = tick_of(records.time.front(), every_);
  const Stretch stretch{0, std::make_shared<const Records>(std::move(records))};
  recorder_.add(stretch);
  return stretch.records;
}

void SiteStore::note_ticks(const Records& records) {
  if (records.empty()) return;
  const auto [earliest, latest] = std::ranges::minmax(records.time);
  origin_ = std::min(origin_, tick_at_or_before(earliest, every_));
  last_tick_ = std::max(last_tick_, tick_of(latest, every_));
}

void SiteStore::close(Time time) {
  const Time tick = tick_at_or_before(time, every_);
  if (tick <= read_.closed) return;
  read_.closed = tick;
  last_tick_ = std::max(last_tick_, tick);
  if (began_ == long_ago) began_ = tick;
}

void SiteStore::end() { read_.ended = true; }

void SiteStore::raise_floor(Time tick) {
  floor_ = std::max(floor_, tick);
  if (floor_ != long_ago && recorder_.overgrown()) recorder_.keep_only(needed_at(floor_));
}

bool SiteStore::renew() {
  if (!recorder_.bloated()) return false;
  recorder_ = Recorder(rules_.schema, recorder_.history());
  return true;
}

std::vector<std::uint8_t> SiteStore::needed_at(Time tick) const {
  return records_needed(history(), rules_, std::vector<std::uint32_t>(rules_.rules.size()), tick);
}

TickQueue SiteStore::records_from(Time at) const {
  TickQueue queue(every_);
  const std::vector<std::uint8_t> needed = needed_at(at);
  auto start = needed.begin();
  for (const Stretch& stretch : history().stretches) {
    const auto end = start + static_cast<std::ptrdiff_t>(stretch.records->size());
    for (auto first = std::find(start, end, 1); first != end;) {
      const auto last = std::find(first, end, 0);
      queue.add(*stretch.records, first - start, last - start);
      first = std::find(last, end, 1);
    }
    start = end;
  }
  return queue;
}

Progress SiteStore::progress() const {
  Progress progress{false, every_, 0, records_, read_.closed, floor_, {}};
  const std::optional<Time> origin = origin_ == never ? std::nullopt : std::optional(origin_);
  for (const std::string& identity : identities_) progress.rules.push_back({identity, 0, origin, {}});
  return progress;
}

}  // namespace cbmon::cluster
