#include <algorithm>

#include "host/numeric/images.hpp"

namespace cbmon::numeric {

TimeImage::TimeImage(const Feed& feed, const SiteMap& sites, Time tick_length, Credit credit)
    : tick_length_(tick_length), credit_(std::move(credit)), summer_(feed.ensemble(), sites) {
  for (const Feed::View& view : feed.views()) views_.push_back({view.window.length, std::nullopt, {}});
}

void TimeImage::take(const Forwarded& message, std::uint64_t ticks_ago) {
  if (ticks_ago >= static_cast<std::uint64_t>(views_.back().length / tick_length_)) return;
  Pane& pane = taken_[ticks_ago];
  if (message.sum) {
    pane.sums.emplace_back(message.node, *message.sum);
  } else {
    pane.records.append(message.added, 0, message.added.size());
  }
}

void TimeImage::advance(Time at, const Holders& holders, std::span<const CatchUp> catch_ups) {
  for (std::size_t i = 0; i < views_.size(); ++i) {
    View& view = views_[i];
    for (auto pane = oldest_in(view); pane != panes_.end() && after(pane->first, view.length) <= at; ++pane) {
      expire(i, pane->second, holders);
      view.expired_through = pane->first;
    }
    for (const CatchUp& catch_up : catch_ups) {
      if (const auto overdue = view.overdue.extract(catch_up.node)) credit_(i, overdue.mapped(), -1);
    }
  }
  panes_.erase(panes_.begin(), oldest_in(views_.back()));
  for (auto& [ticks_ago, pane] : taken_) admit(at, at - static_cast<Time>(ticks_ago) * tick_length_, pane);
  taken_.clear();
}

Time TimeImage::next_event() const {
  Time next = never;
  for (const View& view : views_) {
    if (const auto pane = oldest_in(view); pane != panes_.end())
      next = std::min(next, after(pane->first, view.length));
  }
  return next;
}

TimeImage::Panes::const_iterator TimeImage::oldest_in(const View& view) const {
  return view.expired_through ? panes_.upper_bound(*view.expired_through) : panes_.begin();
}

void TimeImage::expire(std::size_t view, const Pane& pane, const Holders& holders) {
  const auto leave = [&](std::uint32_t node, const Tally& tally) {
    if (holders.has(node)) {
      views_[view].overdue[node] += tally;
    } else {
      credit_(view, tally, -1);
    }
  };
  for (const auto& [node, sum] : pane.sums) leave(node, sum);
  if (holders.count() == 0) {
    credit_(view, summer_.of(pane.records), -1);
  } else {
    summer_.by_node(pane.records, leave);
  }
}

// A pane that comes late may already be too old for the shorter windows.
void TimeImage::admit(Time at, Time written_at, Pane& pane) {
  const Tally& listed = summer_.of(pane.records);
  for (std::size_t i = 0; i < views_.size(); ++i) {
    if (View& view = views_[i]; after(written_at, view.length) <= at) {
      view.expired_through = std::max(view.expired_through.value_or(written_at), written_at);
      continue;
    }
    credit_(i, listed, 1);
    for (const auto& [node, sum] : pane.sums) credit_(i, sum, 1);
  }
  Pane& kept = panes_[written_at];
  if (!pane.records.empty()) kept.records.append(pane.records, 0, pane.records.size());
  std::ranges::move(pane.sums, std::back_inserter(kept.sums));
}

}  // namespace cbmon::numeric
