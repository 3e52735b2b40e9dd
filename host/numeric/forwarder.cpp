#include "host/numeric/forwarder.hpp"

#include <algorithm>

#include "host/numeric/encoding.hpp"

namespace cbmon::numeric {

Forwarder::Forwarder(const Feed& feed, std::optional<Time> max_age)
    : feed_(feed),
      selection_(feed.selection()),
      tallier_(feed.ensemble()),
      change_{Sums(feed.ensemble().layout().moments().size()), {}},
      working_(feed.inputs().fields.size()) {
  if (feed.longest_window().in_records()) window_.emplace(feed.longest_window().length, max_age);
}

std::shared_ptr<const Tally> Forwarder::advance(const Tick& tick) {
  selected_ = nullptr;  // so that the selection can reuse its memory
  selected_ = selection_.apply(tick.records);
  if (window_) window_->advance(tick, *selected_);
  movement_.set(tick.nodes, window_ ? window_->added() : *selected_, window_ ? window_->expired() : none_);
  last_.resize(tick.nodes * working_.size());
  messages_.resize(movement_.nodes().size());
  tallier_.load(movement_);
  if (messages_.empty()) return nullptr;

  if (total_.use_count() != 1) total_ = std::make_shared<Tally>(Tally{Sums(change_.moments.size()), {}});
  total_->moments.clear();
  slots_in_total_ = 0;
  for (std::size_t slot = 0; slot < messages_.size(); ++slot) messages_[slot] = write(slot);
  tallier_.add_moments(slots_in_total_, messages_.size(), total_->moments);
  tallier_.count_terms(0, messages_.size(), total_->counts);
  return total_;
}

Forwarder::Message Forwarder::write(std::size_t slot) {
  const std::uint32_t node = movement_.nodes()[slot];
  Decimal* last = last_.data() + node * working_.size();
  std::copy_n(last, working_.size(), working_.begin());
  Message message = list_records(slot);
  if (sum_may_be_shorter(message.bytes)) {
    sum_records(slot);
    last_sum_bytes_ = size_of(feed_.ensemble(), change_);
    if (last_sum_bytes_ < message.bytes) message = {last_sum_bytes_, true, false};
  }
  if (!message.summed) std::ranges::copy(working_, last);
  if (window_) {
    const ByNode& by_node = movement_.by_node();
    memory_.sent(node, by_node.added(slot).size(), by_node.expired(slot).size(), message.summed);
  }
  return message;
}

Forwarder::Message Forwarder::list_records(std::size_t slot) {
  const Inputs& inputs = feed_.inputs();
  const Records& added = *movement_.added().records;
  if (!window_) {
    ByteCounter out;
    const std::span<const std::uint32_t> records = movement_.by_node().added(slot);
    out.put(std::uint64_t{records.size()});
    for (const std::uint32_t record : records) put_record(out, inputs, added, record, working_.data());
    return {out.bytes, false, true};
  }
  bool any_leaves = false;
  const std::uint64_t bytes = memory_.size_of_records(
      *window_, movement_.by_node(), slot,
      [&](ByteCounter& out, const Records& records, std::uint32_t record) {
        if (&records != &added && !std::exchange(any_leaves, true)) leaving_ = working_;
        put_record(out, inputs, records, record, any_leaves ? leaving_.data() : working_.data());
      });
  return {bytes, false, !any_leaves};
}

// Records are summed only once: the total takes this node's sum as it is, and those skipped before it in one
// go.
void Forwarder::sum_records(std::size_t slot) {
  change_.moments.clear();
  tallier_.add_moments(slot, slot + 1, change_.moments);
  tallier_.count_terms(slot, slot + 1, change_.counts);
  tallier_.add_moments(std::exchange(slots_in_total_, slot + 1), slot, total_->moments);
  total_->moments += change_.moments;
}

// The sum costs far more to work out than the list. Where the last one was half as long again as this list,
// it is tried only now and then.
bool Forwarder::sum_may_be_shorter(std::uint64_t listed) {
  constexpr std::uint32_t retry_every = 32;
  return feed_.ensemble().counters() != 0 || 2 * last_sum_bytes_ < 3 * listed ||
         ++sums_skipped_ % retry_every == 0;
}

}  // namespace cbmon::numeric
