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
  latest_.resize(last_.size());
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
  const Listing listing = list_records(slot);
  Message message{listing.bytes, false, listing.bytes == listing.new_bytes};
  if (sum_may_be_shorter(listing.bytes)) {
    sum_records(slot);
    last_sum_bytes_ = size_of(feed_.ensemble(), change_);
    if (sum_is_better(slot, listing, last_sum_bytes_)) message = {last_sum_bytes_, true, false};
  }
  if (!message.summed) std::ranges::copy(working_, last);
  std::ranges::copy(working_, latest_.data() + node * working_.size());
  if (window_) {
    const ByNode& by_node = movement_.by_node();
    memory_.sent(node, by_node.added(slot).size(), by_node.expired(slot).size(), message.summed);
  }
  return message;
}

// A single record is a kind of section of its own, with no count.
Forwarder::Listing Forwarder::list_records(std::size_t slot) {
  const Inputs& inputs = feed_.inputs();
  const Records& added = *movement_.added().records;
  const std::span<const std::uint32_t> records = movement_.by_node().added(slot);
  ByteCounter readings;
  for (const std::uint32_t record : records) put_record(readings, inputs, added, record, working_.data());
  const std::uint64_t new_bytes =
      readings.bytes + (records.size() == 1 ? 0 : varint_size(std::uint64_t{2 * records.size()}));
  if (!keeps_older_records(slot)) return {new_bytes, new_bytes};

  bool any_leaves = false;
  const std::uint64_t rest = memory_.size_of_records(
      *window_, movement_.by_node(), slot, [&](ByteCounter& out, const Records& from, std::uint32_t record) {
        if (&from == &added) return;
        if (!std::exchange(any_leaves, true)) scratch_ = working_;
        put_record(out, inputs, from, record, scratch_.data());
      });
  return {any_leaves ? readings.bytes + rest : new_bytes, new_bytes};
}

// New records that fill a window say by themselves that all others have left.
bool Forwarder::keeps_older_records(std::size_t slot) const {
  return window_ && std::ssize(movement_.by_node().added(slot)) < feed_.longest_window().length;
}

// A sum makes the next lists longer: they start from older readings and, with a window in records, must
// repeat the summed records as they leave. A node pays that once where lists would then be shorter, and does
// not run up the second debt for a small gain.
bool Forwarder::sum_is_better(std::size_t slot, Listing listing, std::uint64_t sum_bytes) {
  if (sum_bytes >= listing.bytes) return false;
  const std::uint64_t usual_bytes =
      listing.new_bytes + first_record_bytes(slot, latest_) - first_record_bytes(slot, last_);
  if (usual_bytes < sum_bytes && listing.bytes < 3 * listing.new_bytes) return false;
  return !keeps_older_records(slot) || listing.bytes != listing.new_bytes ||
         10 * sum_bytes < 9 * listing.bytes;
}

std::uint64_t Forwarder::first_record_bytes(std::size_t slot, const std::vector<Decimal>& readings) {
  const std::span<const std::uint32_t> records = movement_.by_node().added(slot);
  if (records.empty()) return 0;
  const Decimal* own = readings.data() + movement_.nodes()[slot] * working_.size();
  scratch_.assign(own, own + working_.size());
  ByteCounter out;
  put_record(out, feed_.inputs(), *movement_.added().records, records[0], scratch_.data());
  return out.bytes;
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
