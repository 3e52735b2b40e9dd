#include "host/numeric/relay.hpp"

#include <algorithm>

namespace cbmon::numeric {

Relay::Relay(const Feed& feed) {
  for (const Feed::View& view : feed.views()) {
    views_.push_back({Pool(feed.ensemble()), std::nullopt});
    if (!view.window.in_records()) views_.back().panes.emplace(view.window.length);
  }
}

void Relay::advance(const Tick& tick, const std::shared_ptr<const Tally>& change) {
  for (View& view : views_) {
    if (view.panes) view.panes->advance(tick.at, change);
    const Tally* expired = view.panes ? view.panes->expired() : nullptr;
    if (expired != nullptr) view.pool.add(*expired, -1);
    if (change) view.pool.add(*change);
    view.changed = view.changed || change || expired != nullptr;
  }
}

Time Relay::next_event() const {
  Time next = never;
  for (const View& view : views_) next = std::min(next, view.panes ? view.panes->next_event() : never);
  return next;
}

}  // namespace cbmon::numeric
