#include "host/auto_pairs/watch_list.hpp"

#include <algorithm>

namespace cbmon::auto_pairs {

WatchList::WatchList(const PairView& view, std::uint32_t counters)
    : view_(&view), place_(view.conditions.size(), none), counter_slot_(counters, none) {
  for (const PairRule& entry : view.rules) {
    const Rule& rule = *entry.rule;
    implicit_.push_back(has_implicit_watch(rule) ? Gauge::make(rule, {}) : std::nullopt);
    if (implicit_.back())
      quiet_square_ = std::min(quiet_square_, rule.threshold.value * rule.threshold.value);
  }
  quiet_square_ *= 1 - 1e-5;
  reset();
}

void WatchList::reset() {
  std::vector<Entry> listed;
  for (const PairRule& entry : view_->rules) {
    if (has_implicit_watch(*entry.rule)) continue;
    for (std::uint32_t condition = entry.first; condition < entry.last; ++condition) {
      listed.push_back({condition, {Watch::Kind::exact}, std::nullopt});
    }
  }
  install(std::move(listed));
}

bool WatchList::can_apply(const WatchChanges& changes) const {
  return std::all_of(changes.begin(), changes.end(), [&](const WatchChange& change) {
    if (!is_slot(change.slot)) return false;
    const Rule& rule = *view_->rule_of(condition_at(change.slot)).rule;
    if (change.watch.kind == Watch::Kind::implicit) return has_implicit_watch(rule);
    return change.watch.kind == Watch::Kind::exact || Gauge::make(rule, change.watch).has_value();
  });
}

std::vector<FormerWatch> WatchList::before(const WatchChanges& changes) const {
  std::vector<FormerWatch> former;
  former.reserve(changes.size());
  for (const WatchChange& change : changes) {
    const std::uint32_t condition = condition_at(change.slot);
    former.push_back({condition, watch(condition).kind});
  }
  return former;
}

std::vector<std::uint32_t> WatchList::apply(const WatchChanges& changes) {
  if (changes.empty()) return {};
  std::vector<Entry> listed = listed_;
  for (const auto& [slot, watch] : changes) {
    Entry entry{condition_at(slot), watch, std::nullopt};
    if (watch.kind == Watch::Kind::bounded)
      entry.gauge = Gauge::make(*view_->rule_of(entry.condition).rule, watch);
    if (slot < listed_.size()) {
      listed[slot] = entry;
    } else {
      listed.push_back(entry);
    }
  }
  const auto by_condition = [](const Entry& x, const Entry& y) { return x.condition < y.condition; };
  std::inplace_merge(listed.begin(), listed.begin() + std::ssize(listed_), listed.end(), by_condition);
  std::erase_if(listed, [](const Entry& entry) { return entry.watch.kind == Watch::Kind::implicit; });
  return install(std::move(listed));
}

std::vector<std::uint32_t> WatchList::install(std::vector<Entry> listed) {
  for (const Entry& entry : listed_) place_[entry.condition] = none;
  listed_ = std::move(listed);
  std::vector<std::uint32_t> exact;
  for (std::uint32_t place = 0; place < listed_.size(); ++place) {
    place_[listed_[place].condition] = place;
    if (listed_[place].watch.kind != Watch::Kind::exact) continue;
    const auto [a, b, both] = view_->conditions[listed_[place].condition];
    exact.insert(exact.end(), {records_counter, a, b, both});
  }
  std::sort(exact.begin(), exact.end());
  exact.erase(std::unique(exact.begin(), exact.end()), exact.end());

  std::vector<std::uint32_t> added;
  std::set_difference(exact.begin(), exact.end(), exact_.begin(), exact_.end(), std::back_inserter(added));
  for (const std::uint32_t counter : exact_) counter_slot_[counter] = none;
  exact_ = std::move(exact);
  for (std::uint32_t slot = 0; slot < exact_.size(); ++slot) counter_slot_[exact_[slot]] = slot;
  return added;
}

WatchChanges WatchList::describe() const {
  // The conditions that begin listed stay so, and have the first slots of the initial list.
  WatchChanges changes;
  std::uint32_t initial = 0;
  const auto begins_listed = [&](const Entry& entry) {
    return !has_implicit_watch(*view_->rule_of(entry.condition).rule);
  };
  for (const Entry& entry : listed_) {
    if (!begins_listed(entry)) continue;
    if (entry.watch.kind != Watch::Kind::exact) changes.push_back({initial, entry.watch});
    ++initial;
  }
  for (const Entry& entry : listed_) {
    if (!begins_listed(entry)) changes.push_back({initial + entry.condition, entry.watch});
  }
  return changes;
}

std::vector<WatchList> initial_watch_lists(const PairFeed& feed) {
  std::vector<WatchList> lists;
  lists.reserve(feed.views.size());
  for (const PairView& view : feed.views) lists.emplace_back(view, feed.index.counters());
  return lists;
}

}  // namespace cbmon::auto_pairs
