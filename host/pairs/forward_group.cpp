#include "host/pairs/forward_group.hpp"

namespace cbmon {

PairForwardGroup::PairForwardGroup(Run& run, std::shared_ptr<const PairFeed> feed, bool only_measure)
    : run_(run), feed_(std::move(feed)), forwarder_(*feed_, run.rules.max_age) {
  if (only_measure) return;
  for (const PairView& view : feed_->views) views_.emplace_back(run, *feed_, view);
}

void PairForwardGroup::observe(const Tick& tick) {
  panes_ = nullptr;
  const std::uint64_t updates = forwarder_.updates();
  panes_ = forwarder_.advance(tick);
  if (panes_ && run_.measure_forward) panes_->charge(run_.forward_traffic);
  if (views_.empty()) {
    run_.clock.start();  // measuring is no phase of the protocol
    return;
  }

  if (panes_) panes_->charge(run_.traffic);
  run_.work.updates += forwarder_.updates() - updates;
  run_.clock.lap(run_.work.apply_seconds);
  unread_ = true;
}

bool PairForwardGroup::coordinate(const Tick& tick) {
  if (!std::exchange(unread_, false)) return false;
  for (CentralView& view : views_) view.advance(tick, panes_);
  return false;
}

Time PairForwardGroup::next_event() const {
  Time next = forwarder_.next_event();
  for (const CentralView& view : views_) next = std::min(next, view.next_event());
  return next;
}

}  // namespace cbmon
