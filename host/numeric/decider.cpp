#include "host/numeric/decider.hpp"

#include <algorithm>

namespace cbmon::numeric {

Decider::Decider(Run& run, const Feed& feed)
    : feed_(feed), relay_(feed), alerts_(run, feed.ensemble()), values_(feed.ensemble().rules().size()) {}

void Decider::decide(const Tick& tick, bool all) {
  all = all || alerts_.tracker().next_deadline() <= tick.at;
  for (std::size_t i = 0; i < feed_.views().size(); ++i) {
    if (!relay_.take_changed(i) && !all) continue;
    const Feed::View& view = feed_.views()[i];
    for (std::uint32_t condition = view.first; condition < view.last; ++condition) {
      values_[condition] = alerts_.decide(condition, tick, relay_.pool(i).sums());
    }
  }
}

Time Decider::next_event() const { return std::min(relay_.next_event(), alerts_.tracker().next_deadline()); }

}  // namespace cbmon::numeric
