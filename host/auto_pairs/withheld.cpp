#include "host/auto_pairs/withheld.hpp"

#include <cstdlib>
#include <utility>

namespace cbmon::auto_pairs {
namespace {

/// A count or a bound that a message has changed.
std::int32_t changed_by(std::int32_t value, std::int32_t change) {
  const std::int64_t sum = std::int64_t{value} + change;
  expect(std::abs(sum) < 1 << 30, "a count or a bound is out of range");
  return static_cast<std::int32_t>(sum);
}

}  // namespace

Withheld::Withheld(const PairView& view, std::uint32_t counters)
    : view_(view),
      list_(view, counters),
      told_(counters),
      bounds_(view.conditions.size()),
      wake_queue_(view.window.length) {}

void Withheld::open(std::uint32_t node, std::span<const Count> counts) {
  Account& account = accounts_.try_emplace(node, told_.size()).first->second;
  for (const auto& [counter, change] : counts) add(account, counter, change);
  for (const auto& [condition, watch, gauge] : list_.listed()) {
    if (gauge)
      set_bound(account, condition, gauge->bound_for(account.told.table(view_.conditions[condition])));
  }
}

std::deque<HeldPane> Withheld::close(std::uint32_t node) {
  Account account = std::move(accounts_.extract(node).mapped());
  for (std::uint32_t counter = 0; counter < told_.size(); ++counter) told_[counter] -= account.told[counter];
  for (const auto& [condition, bound] : account.bounds) bounds_[condition] -= bound;
  return std::move(account.sent);
}

bool Withheld::expire(Time at) {
  bool expired = false;
  wake_queue_.take_due(at, [&](std::uint32_t node) {
    const auto entry = accounts_.find(node);
    if (entry == accounts_.end()) return;
    Account& account = entry->second;
    // The node may have caught up and begun to withhold again since.
    if (account.sent.empty() || after(account.sent.front().at, view_.window.length) > at) return;
    for (const auto& [counter, change] : account.sent.front().counts) add(account, counter, -change);
    account.sent.pop_front();
    expired = true;
  });
  return expired;
}

void Withheld::read(Time at, std::uint32_t node, std::span<const Count> changes,
                    std::vector<std::uint32_t>& raised) {
  Account& account = accounts_.at(node);
  const std::vector<std::uint32_t>& exact = list_.exact_counters();
  HeldPane rises{at, {}};
  for (const auto& [slot, change] : changes) {
    if (slot < exact.size()) {
      add(account, exact[slot], change);
      if (change < 0 || view_.window.in_records()) continue;
      if (rises.counts.empty()) rises.counts.reserve(changes.size());
      rises.counts.push_back({exact[slot], change});
    } else {
      const std::uint32_t place = slot - static_cast<std::uint32_t>(exact.size());
      expect(list_.is_slot(place), "a report on no condition");
      const std::uint32_t condition = list_.condition_at(place);
      set_bound(account, condition, changed_by(account.bound(condition), change));
      if (change > 0 && !list_.is_listed(condition)) raised.push_back(condition);
    }
  }
  if (rises.counts.empty()) return;
  account.sent.push_back(std::move(rises));
  wake_queue_.add(at, node);
}

void Withheld::learn(std::uint32_t node, std::span<const std::uint32_t> counters,
                     std::span<const std::uint32_t> counts) {
  Account& account = accounts_.at(node);
  for (std::size_t i = 0; i < counters.size(); ++i) {
    add(account, counters[i], static_cast<std::int32_t>(counts[i]) - account.told[counters[i]]);
  }
}

std::vector<std::uint32_t> Withheld::change_list(const WatchChanges& changes) {
  const std::vector<FormerWatch> changed = list_.before(changes);
  std::vector<std::uint32_t> asked = list_.apply(changes);
  for (auto& [node, account] : accounts_) {
    for (const auto& [condition, before] : changed) {
      const bool exact = list_.watch(condition).kind == Watch::Kind::exact;
      set_bound(account, condition,
                exact ? 0
                      : bound_after_change(list_.gauge(condition), before, account.bound(condition),
                                           account.told.table(view_.conditions[condition])));
    }
  }
  return asked;
}

void Withheld::add(Account& account, std::uint32_t counter, std::int32_t change) {
  account.told[counter] = changed_by(account.told[counter], change);
  told_[counter] += change;
}

void Withheld::set_bound(Account& account, std::uint32_t condition, Bound bound) {
  bounds_[condition] += bound - account.bound(condition);
  if (bound == 0) {
    account.bounds.erase(condition);
  } else {
    account.bounds[condition] = bound;
  }
}

}  // namespace cbmon::auto_pairs
