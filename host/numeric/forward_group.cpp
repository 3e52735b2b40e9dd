#include "host/numeric/forward_group.hpp"

#include <algorithm>

namespace cbmon::numeric {

ForwardGroup::ForwardGroup(Run& run, std::shared_ptr<const Feed> feed, bool only_measure)
    : run_(run), feed_(std::move(feed)), only_measure_(only_measure) {
  using Product = Forwarder::Product;
  const Product product = only_measure             ? Product::nothing
                          : run.role == Role::site ? Product::text
                                                   : Product::total;
  if (run.has_nodes()) forwarder_.emplace(*feed_, run.rules.max_age, product);
  if (only_measure || !run.has_coordinator()) return;
  decider_.emplace(run, *feed_);
  tidings_.news.resize(feed_->views().size());
  if (!run.has_nodes()) receiver_.emplace(run, *feed_, decider_->relay(), tidings_);
}

void ForwardGroup::observe(const Tick& tick) {
  write_messages(tick);
  if (only_measure_) {
    run_.clock.skip();  // measuring is no phase of the protocol
    return;
  }
  charge(run_.traffic);
  run_.clock.lap(run_.work.apply_seconds);
  unsent_ = true;
}

bool ForwardGroup::coordinate(const Tick& tick) {
  if (!decider_ || run_.answering) return false;
  if (receiver_) receiver_->advance(tick, no_holders_);
  decider_->decide(tick, false);
  return false;
}

Time ForwardGroup::next_event() const {
  return std::min({forwarder_ ? forwarder_->next_event() : never, decider_ ? decider_->next_event() : never,
                   receiver_ ? receiver_->next_event() : never});
}

void ForwardGroup::write(Outbox& out) {
  if (!std::exchange(unsent_, false)) return;
  for (std::size_t slot = 0; slot < forwarder_->messages().size(); ++slot) forwarder_->send(out, slot);
}

void ForwardGroup::read(MessageSection& section) {
  if (!receiver_) return Group::read(section);
  receiver_->read(section, no_holders_);
}

void ForwardGroup::write_messages(const Tick& tick) {
  const std::shared_ptr<const Tally> change = forwarder_->advance(tick);
  if (run_.measure_forward) charge(run_.forward_traffic);
  if (only_measure_) return;
  if (decider_) decider_->relay().advance(tick, change);
  const Movement& movement = forwarder_->movement();
  run_.work.updates += (movement.added().order.size() + movement.expired().order.size()) *
                       feed_->ensemble().layout().moments().size();
}

void ForwardGroup::charge(Traffic& traffic) const {
  for (std::size_t slot = 0; slot < forwarder_->messages().size(); ++slot) {
    traffic.add_section(forwarder_->movement().nodes()[slot], forwarder_->messages()[slot].bytes);
  }
}

}  // namespace cbmon::numeric
