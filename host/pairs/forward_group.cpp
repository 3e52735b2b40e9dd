#include "host/pairs/forward_group.hpp"

namespace cbmon {

PairForwardGroup::PairForwardGroup(Run& run, std::shared_ptr<const PairFeed> feed, bool only_measure)
    : run_(run), feed_(std::move(feed)), only_measure_(only_measure) {
  if (run.has_nodes()) {
    forwarder_.emplace(*feed_, run.rules.max_age, run.role == Role::site && !only_measure);
  } else {
    reader_.emplace(*feed_);
  }
  if (only_measure || !run.has_coordinator()) return;
  for (const PairView& view : feed_->views) views_.emplace_back(run, *feed_, view);
}

void PairForwardGroup::observe(const Tick& tick) {
  panes_ = nullptr;
  const std::uint64_t updates = forwarder_->updates();
  panes_ = forwarder_->advance(tick);
  if (panes_ && run_.measure_forward) panes_->charge(run_.forward_traffic);
  if (only_measure_) {
    run_.clock.skip();  // measuring is no phase of the protocol
    return;
  }

  if (panes_) panes_->charge(run_.traffic);
  run_.work.updates += forwarder_->updates() - updates;
  run_.clock.lap(run_.work.apply_seconds);
}

bool PairForwardGroup::coordinate(const Tick& tick) {
  if (run_.answering) return false;
  if (reader_) panes_ = reader_->take();
  for (CentralView& view : views_) view.advance(tick, panes_);
  return false;
}

Time PairForwardGroup::next_event() const {
  Time next = forwarder_ ? forwarder_->next_event() : never;
  for (const CentralView& view : views_) next = std::min(next, view.next_event());
  return next;
}

void PairForwardGroup::write(Outbox& out) {
  if (forwarder_ && panes_) write_panes(*std::exchange(panes_, nullptr), out);
}

void PairForwardGroup::read(MessageSection& section) {
  expect(reader_ && !run_.answering, "a pane out of turn");
  reader_->read(section);
}

}  // namespace cbmon
