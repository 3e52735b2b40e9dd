#include "host/numeric/auto_group.hpp"

#include <algorithm>

namespace cbmon::numeric {

AutoGroup::AutoGroup(Run& run, std::shared_ptr<const Feed> feed) : ForwardGroup(run, std::move(feed), false) {
  if (forwarder_) nodes_.emplace(run, *feed_, *forwarder_, tidings_);
  if (decider_) spells_.emplace(run, *feed_, *decider_);
}

void AutoGroup::observe(const Tick& tick) {
  write_messages(tick);
  nodes_->observe(tick);
  run_.clock.lap(run_.work.apply_seconds);
}

bool AutoGroup::coordinate(const Tick& tick) {
  if (run_.answering && !spells_->calling()) return false;
  if (receiver_) receiver_->advance(tick, spells_->holders());
  order_ = spells_->step(tick, tidings_);
  tidings_.clear();
  return order_.has_value();
}

void AutoGroup::answer() {
  if (order_ == SpellOrder::charters) nodes_->accept(spells_ ? spells_->charters() : received_);
  if (order_ == SpellOrder::resume) nodes_->resume();
  order_.reset();
}

Time AutoGroup::next_event() const {
  return std::min(ForwardGroup::next_event(), nodes_ ? nodes_->next_event() : never);
}

void AutoGroup::write(Outbox& out) {
  if (nodes_) return nodes_->write(out);
  if (order_ == SpellOrder::charters) {
    ByteWriter text;
    for (const auto& charter : spells_->charters()) Charter::put(text, charter.get());
    out.for_all_sites(*order_, text.bytes);
  } else if (order_ == SpellOrder::resume) {
    for (const std::uint32_t site : spells_->holding_sites()) out.for_site(*order_, site);
  }
  order_.reset();
}

void AutoGroup::read(MessageSection& section) {
  if (receiver_) return receiver_->read(section, spells_->holders());
  expect(!order_, "two orders for one feed");
  order_ = section.kind<SpellOrder>();
  if (order_ == SpellOrder::resume) return;
  expect(order_ == SpellOrder::charters && nodes_->all_forward(), "an order out of turn");
  received_.clear();
  for (const auto& [window, first, last] : feed_->views()) {
    received_.push_back(Charter::get(section.in(), feed_->ensemble(), first, last - first, lent_in_spell));
    expect(received_.back() != nullptr, "a spell without a charter");
  }
}

}  // namespace cbmon::numeric
