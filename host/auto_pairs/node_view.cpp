#include "host/auto_pairs/node_view.hpp"

#include <algorithm>
#include <utility>

#include "host/window/tick.hpp"

namespace cbmon::auto_pairs {

NodeView::NodeView(const Terms& terms, std::size_t view, const WatchList& list, std::span<const Count> counts)
    : terms_(terms),
      view_(terms.feed.views[view]),
      readers_(terms.readers[view]),
      list_(list),
      own_(terms.feed.index.counters()),
      is_live_(view_.conditions.size()) {
  own_.add(counts);
  admit(counts);
  for (const WatchList::Entry& entry : list.listed()) {
    if (entry.gauge)
      bounds_[entry.condition] = entry.gauge->bound_for(own_.table(view_.conditions[entry.condition]));
  }
}

std::span<const Count> NodeView::advance(Time at, std::span<const Count> pane, Accumulator& scratch,
                                         std::vector<Count>& changes, Work& work) {
  Pane expired;
  if (!panes_.empty() && panes_.front().due <= at) {
    expired = std::move(panes_.front());
    panes_.pop_front();
  }
  const std::int32_t records_before = own_[records_counter];
  own_.add(expired.sent, -1);
  count(expired.held, -1, scratch);
  count(pane, 1, scratch);
  scratch.drain(changes);
  const std::span<const Count> held = view_.window.in_records() ? pane : keep(at, pane, changes);

  admit(pane);
  const std::size_t changed = pane.size() + expired.held.size() + expired.sent.size();
  if (std::exchange(tested_, true) && terms_.likely_readers(view_, changed) < live_.size() + bounds_.size()) {
    for (const auto counts :
         {pane, std::span<const Count>(expired.held), std::span<const Count>(expired.sent)}) {
      test_readers(counts, scratch, work);
    }
    if (own_[records_counter] != records_before) test_listed(scratch, work);
  } else {
    test_all(scratch, work);
  }
  scratch.drain(changes);
  return held;
}

void NodeView::count(std::span<const Count> counts, std::int32_t sign, Accumulator& corrections) {
  for (const auto& [counter, change] : counts) {
    own_[counter] += sign * change;
    if (list_.is_exact(counter)) corrections.add(list_.counter_slot(counter), sign * change);
  }
}

std::span<const Count> NodeView::keep(Time at, std::span<const Count> pane,
                                      std::span<const Count> corrections) {
  if (pane.empty()) return {};
  Pane& kept = panes_.emplace_back(Pane{after(at, view_.window.length), {pane.begin(), pane.end()}, {}});
  kept.sent.reserve(corrections.size());
  auto place = kept.held.begin();
  for (const auto& [slot, change] : corrections) {
    if (change < 0) continue;
    // A rise is what came less what left, so the pane has at least as much of that counter.
    const std::uint32_t counter = list_.exact_counters()[slot];
    place =
        std::find_if(place, kept.held.end(), [&](const Count& count) { return count.counter == counter; });
    place->change -= change;
    kept.sent.push_back({counter, change});
  }
  std::erase_if(kept.held, [](const Count& count) { return count.change == 0; });
  return kept.held;
}

void NodeView::admit(std::span<const Count> counts) {
  const auto pairs = std::partition_point(counts.begin(), counts.end(), [&](const Count& count) {
    return count.counter < terms_.feed.index.first_pair();
  });
  for (const Count& count : std::span(pairs, counts.end())) {
    for (const std::uint32_t condition : readers_.of(count.counter)) {
      if (std::exchange(is_live_[condition], 1) == 0) live_.push_back(condition);
    }
  }
}

void NodeView::test_all(Accumulator& changes, Work& work) {
  // The row has left the cache since the last tick. This loop has no branch, so its loads overlap.
  suspects_.resize(live_.size());
  std::size_t suspects = 0;
  std::size_t kept = 0;
  for (const std::uint32_t condition : live_) {
    const PairTable table = own_.table(view_.conditions[condition]);
    suspects_[suspects] = live_[kept] = condition;
    suspects += list_.plainly_quiet(table) ? 0 : 1;
    is_live_[condition] = table.both != 0 ? 1 : 0;
    kept += is_live_[condition];
  }
  work.checks += live_.size() - suspects;
  live_.resize(kept);

  for (const auto& entry : bounds_) own_.prefetch(view_.conditions[entry.first]);
  boost::unordered::erase_if(bounds_,
                             [&](auto& entry) { return !test(entry.first, entry.second, changes, work); });
  for (const std::uint32_t condition : std::span(suspects_.data(), suspects))
    test_unbounded(condition, changes, work);
}

void NodeView::test_listed(Accumulator& changes, Work& work) {
  for (const WatchList::Entry& entry : list_.listed()) {
    if (entry.gauge) test(entry.condition, bounds_[entry.condition], changes, work);
  }
}

void NodeView::test_readers(std::span<const Count> counts, Accumulator& changes, Work& work) {
  for (const Count& count : counts) {
    for (const std::uint32_t condition : readers_.of(count.counter)) {
      if (const auto entry = bounds_.find(condition); entry != bounds_.end()) {
        if (!test(condition, entry->second, changes, work)) bounds_.erase(entry);
      } else if (is_live_[condition] != 0) {
        test_unbounded(condition, changes, work);
      }
    }
  }
}

void NodeView::test_unbounded(std::uint32_t condition, Accumulator& changes, Work& work) {
  if (list_.is_listed(condition) || bounds_.contains(condition)) return;
  if (Bound bound = 0; test(condition, bound, changes, work)) bounds_.emplace(condition, bound);
}

bool NodeView::test(std::uint32_t condition, Bound& bound, Accumulator& changes, Work& work) const {
  ++work.checks;
  const Bound revised = list_.gauge(condition).revise(bound, own_.table(view_.conditions[condition]));
  if (revised != bound) {
    if (revised > bound) ++work.violations;
    const auto first_slot = static_cast<std::uint32_t>(list_.exact_counters().size());
    changes.add(first_slot + list_.slot_of(condition), revised - std::exchange(bound, revised));
  }
  return bound != 0 || list_.is_listed(condition);
}

void NodeView::follow(std::uint32_t condition, Watch::Kind before) {
  if (list_.watch(condition).kind == Watch::Kind::exact) {
    bounds_.erase(condition);
    return;
  }
  Bound& bound = bounds_[condition];
  bound = bound_after_change(list_.gauge(condition), before, bound, own_.table(view_.conditions[condition]));
}

}  // namespace cbmon::auto_pairs
