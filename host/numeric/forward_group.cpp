#include "host/numeric/forward_group.hpp"

#include <algorithm>

namespace cbmon::numeric {

ForwardGroup::ForwardGroup(Run& run, std::shared_ptr<const Feed> feed, bool only_measure)
    : run_(run),
      feed_(std::move(feed)),
      forwarder_(*feed_, run.rules.max_age),
      relay_(*feed_),
      values_(feed_->ensemble().rules().size()),
      only_measure_(only_measure) {
  if (!only_measure) alerts_.emplace(run, feed_->ensemble());
}

void ForwardGroup::observe(const Tick& tick) {
  write_messages(tick);
  if (only_measure_) {
    run_.clock.start();  // measuring is no phase of the protocol
    return;
  }
  charge(run_.traffic);
  run_.clock.lap(run_.work.apply_seconds);
  unread_ = true;
}

bool ForwardGroup::coordinate(const Tick& tick) {
  if (std::exchange(unread_, false)) decide(tick, false);
  return false;
}

Time ForwardGroup::next_event() const {
  return std::min(
      {forwarder_.next_event(), relay_.next_event(), alerts_ ? alerts_->tracker().next_deadline() : never});
}

void ForwardGroup::write_messages(const Tick& tick) {
  const std::shared_ptr<const Tally> change = forwarder_.advance(tick);
  if (run_.measure_forward) charge(run_.forward_traffic);
  if (only_measure_) return;
  relay_.advance(tick, change);
  const Movement& movement = forwarder_.movement();
  run_.work.updates += (movement.added().order.size() + movement.expired().order.size()) *
                       feed_->ensemble().layout().moments().size();
}

void ForwardGroup::decide(const Tick& tick, bool all) {
  all = all || alerts_->tracker().next_deadline() <= tick.at;
  for (std::size_t i = 0; i < feed_->views().size(); ++i) {
    if (!all && !relay_.changed(i)) continue;
    const Feed::View& view = feed_->views()[i];
    for (std::uint32_t condition = view.first; condition < view.last; ++condition) {
      values_[condition] = alerts_->decide(condition, tick, relay_.pool(i).sums());
    }
  }
}

void ForwardGroup::charge(Traffic& traffic) const {
  for (std::size_t slot = 0; slot < forwarder_.messages().size(); ++slot) {
    traffic.add_section(forwarder_.movement().nodes()[slot], forwarder_.messages()[slot].bytes);
  }
}

}  // namespace cbmon::numeric
