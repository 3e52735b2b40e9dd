#include "host/auto_pairs/coordinator_view.hpp"

#include <algorithm>
#include <utility>

namespace cbmon::auto_pairs {

CoordinatorView::CoordinatorView(Run& run, const Terms& terms, std::size_t view)
    : terms_(terms),
      view_(terms.feed.views[view]),
      readers_(terms.readers[view]),
      work_(run.work),
      central_(run, terms.feed, view_),
      withheld_(view_, terms.feed.index.counters()),
      planner_(view_, central_, withheld_) {}

void CoordinatorView::expire(Time at) {
  raised_.clear();
  told_ = withheld_.expire(at) || told_;
  for (; !late_.empty() && late_.begin()->first <= at; late_.erase(late_.begin()))
    adjust(late_.begin()->second, -1);
}

void CoordinatorView::read(Time at, std::uint32_t node, std::span<const Count> changes) {
  withheld_.read(at, node, changes, raised_);
  told_ = told_ || !changes.empty();
}

void CoordinatorView::decide(const Tick& tick, const std::shared_ptr<const Panes>& forwarded) {
  doubts_.clear();
  const bool first_tick = std::exchange(first_tick_, false);
  if (withheld_.accounts().empty()) return central_.advance(tick, forwarded);
  central_.count(tick, forwarded);
  // Nodes that began by themselves have the initial list, though alerts may go on from an earlier run.
  if (first_tick) doubt_unlisted_alerts();
  check_listed(tick);
  check_implicit();
  told_ = adjusted_ = false;
  std::sort(doubts_.begin(), doubts_.end());
  doubts_.erase(std::unique(doubts_.begin(), doubts_.end()), doubts_.end());
}

/// The implicit gauge speaks only for a condition that is idle.
void CoordinatorView::doubt_unlisted_alerts() {
  for (std::uint32_t condition = 0; condition < view_.conditions.size(); ++condition) {
    if (!list().is_listed(condition) && !central_.alerts().state(condition).idle())
      doubts_.push_back(condition);
  }
}

void CoordinatorView::check_listed(const Tick& tick) {
  // An alert that a timer sets off needs exact counts like any other.
  due_.clear();
  central_.alerts().append_due(tick, due_);
  for (const std::uint32_t condition : due_) {
    if (list().watch(condition).kind != Watch::Kind::exact) doubts_.push_back(condition);
  }
  const Tally& tally = central_.tally();
  if (!told_ && !adjusted_ && due_.empty() && tally.added() == nullptr && tally.expired() == nullptr) return;
  for (const WatchList::Entry& entry : list().listed()) {
    if (entry.gauge) {
      check(entry.condition);
    } else {
      decide_exact(entry.condition, tick);
    }
  }
}

void CoordinatorView::check_implicit() {
  const Tally& tally = central_.tally();
  const auto check_unlisted = [&](std::uint32_t condition) {
    const bool quiet =
        withheld_.bounds(condition) == 0 && list().plainly_quiet(tally.table(view_.conditions[condition]));
    if (!quiet && !list().is_listed(condition)) check(condition);
  };
  std::size_t changes = 0;
  for (const Panes* panes : {tally.added(), tally.expired()})
    changes += panes != nullptr ? panes->counts.size() : 0;
  if (adjusted_ || terms_.likely_readers(view_, changes) >= view_.conditions.size()) {
    for (std::uint32_t condition = 0; condition < view_.conditions.size(); ++condition)
      check_unlisted(condition);
    return;
  }
  for (const std::uint32_t condition : raised_) check(condition);
  for (const Panes* panes : {tally.added(), tally.expired()}) {
    if (panes == nullptr) continue;
    for (const Count& count : panes->counts) {
      for (const std::uint32_t condition : readers_.of(count.counter)) check_unlisted(condition);
    }
  }
}

void CoordinatorView::check(std::uint32_t condition) {
  const PairTable known = central_.tally().table(view_.conditions[condition]);
  if (!list().gauge(condition).certifies(known, static_cast<double>(withheld_.bounds(condition)))) {
    doubts_.push_back(condition);
  }
}

void CoordinatorView::decide_exact(std::uint32_t condition, const Tick& tick) {
  const PairCondition& counters = view_.conditions[condition];
  const PairTable pooled = withheld_.pooled(counters, central_.tally().table(counters));
  expect(std::min({pooled.a, pooled.b, pooled.both}) >= 0 &&
             std::max({pooled.a, pooled.b, pooled.both}) <= pooled.records,
         "counts that no records can have");
  require_window_fits(pooled.records);
  central_.decide(condition, tick, {pooled, 0, {}});
}

std::size_t CoordinatorView::change_list(const WatchChanges& changes) {
  for (const auto& [slot, watch] : changes) {
    if (watch.kind == Watch::Kind::exact) polled_.push_back(list().condition_at(slot));
  }
  asked_ = withheld_.change_list(changes);
  return asked_.size();
}

std::span<const std::uint32_t> CoordinatorView::learn(std::uint32_t node,
                                                      std::span<const std::uint32_t> counts) {
  withheld_.learn(node, asked_, counts);
  return counts.subspan(asked_.size());
}

void CoordinatorView::decide_polled(const Tick& tick) {
  for (const std::uint32_t condition : polled_) {
    const AlertState before = central_.alerts().state(condition);
    decide_exact(condition, tick);
    const AlertState& now = central_.alerts().state(condition);
    ++work_.syncs;
    if (now.holds() == before.holds() && now.firing() == before.firing()) ++work_.false_alarms;
  }
  polled_.clear();
}

void CoordinatorView::start_list() {
  withheld_.reset_list();
  doubts_.clear();
  doubt_unlisted_alerts();
  // Whatever the implicit gauge does not certify is near doubt, and so is listed too.
  withheld_.change_list(planner_.poll(doubts_));
}

void CoordinatorView::open(std::uint32_t node, std::span<const Count> counts) {
  withheld_.open(node, counts);
  adjust(counts, -1);
}

void CoordinatorView::add_late(Time now, const HeldPane& pane) {
  if (!view_.window.in_records()) {
    const Time due = after(pane.at, view_.window.length);
    if (due <= now) return;
    late_[due].insert(late_[due].end(), pane.counts.begin(), pane.counts.end());
  }
  adjust(pane.counts, 1);
}

void CoordinatorView::adjust(std::span<const Count> counts, std::int32_t sign) {
  central_.adjust(counts, sign);
  require_window_fits(central_.tally().count(records_counter));
  adjusted_ = true;
}

Time CoordinatorView::next_event() const {
  return std::min(
      {central_.next_event(), withheld_.next_event(), late_.empty() ? never : late_.begin()->first});
}

}  // namespace cbmon::auto_pairs
