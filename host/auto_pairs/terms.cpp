#include "host/auto_pairs/terms.hpp"

#include "host/auto_pairs/gauge.hpp"

namespace cbmon::auto_pairs {
namespace {

constexpr std::size_t max_counters = 1 << 20;
constexpr std::size_t max_counters_of_all_nodes = 1 << 24;
/// Every node tests these at every change, and reports on each as its window fills.
constexpr std::size_t max_always_listed = 256;

}  // namespace

Terms::Terms(const PairFeed& pair_feed, Extent every, bool only_feed, const SiteMap* site_map)
    : feed(pair_feed),
      tick_length(every.length),
      alone(only_feed),
      sites(site_map),
      in_records(feed.record_window().has_value()),
      node_limit(
          static_cast<std::uint32_t>(max_counters_of_all_nodes / feed.index.counters() / feed.views.size())) {
  for (std::size_t view = 0; view < feed.views.size(); ++view) {
    if (feed.views[view].window.length > feed.views[longest_view].window.length) longest_view = view;
    readers.emplace_back(feed.views[view], feed.index.counters());
  }
}

std::uint64_t Terms::pane_number(Time at) const {
  const auto ticks = static_cast<std::int64_t>(pane_numbers());
  return 1 + (at / tick_length % ticks + ticks) % ticks;
}

std::uint64_t Terms::pane_numbers() const {
  return in_records ? 1 : feed.views[longest_view].window.length / tick_length;
}

Time Terms::pane_time(std::uint64_t number, Time now) const {
  const std::uint64_t ticks_ago = (pane_number(now) + pane_numbers() - number) % pane_numbers();
  return now - static_cast<Time>(ticks_ago) * tick_length;
}

bool can_withhold(const PairFeed& feed) {
  std::size_t always_listed = 0;
  for (const PairView& view : feed.views) {
    // These two keys need each node's counts, or counts that have left the window.
    if (view.counts_nodes() || view.before != 0) return false;
    for (const PairRule& entry : view.rules) {
      if (!has_implicit_watch(*entry.rule)) always_listed += entry.last - entry.first;
    }
  }
  return feed.index.counters() <= max_counters && always_listed <= max_always_listed;
}

}  // namespace cbmon::auto_pairs
