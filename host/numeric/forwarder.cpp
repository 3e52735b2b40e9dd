#include "host/numeric/forwarder.hpp"

#include <algorithm>

#include "host/numeric/encoding.hpp"

namespace cbmon::numeric {

Forwarder::Forwarder(const Feed& feed, std::optional<Time> max_age, Product product)
    : feed_(feed),
      ages_(max_age.has_value()),
      product_(product),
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
  last_sums_.resize(tick.nodes);
  messages_.resize(movement_.nodes().size());
  tallier_.load(movement_);
  if (messages_.empty()) return nullptr;

  if (product_ == Product::text) texts_.resize(std::max(texts_.size(), messages_.size()));
  if (product_ == Product::total) {
    if (total_.use_count() != 1) total_ = std::make_shared<Tally>(Tally{Sums(change_.moments.size()), {}});
    total_->moments.clear();
    slots_in_total_ = 0;
  }
  for (std::size_t slot = 0; slot < messages_.size(); ++slot) messages_[slot] = write(slot);
  if (total_) {
    tallier_.add_moments(slots_in_total_, messages_.size(), total_->moments);
    tallier_.count_terms(0, messages_.size(), total_->counts);
  }
  return total_;
}

Forwarder::Message Forwarder::write(std::size_t slot) {
  const std::uint32_t node = movement_.nodes()[slot];
  ByteCounter counter;
  const Listing listing = list_records(counter, slot);
  Message message{listing.bytes, listing.format, listing.bytes == listing.new_bytes};
  if (sum_may_be_shorter(last_sums_[node], listing.bytes)) {
    sum_records(slot);
    const std::uint64_t sum_bytes = size_of(feed_.ensemble(), change_);
    last_sums_[node] = {static_cast<std::uint32_t>(sum_bytes), 0};
    if (sum_is_better(slot, listing, sum_bytes)) message = {sum_bytes, Format::sum, false};
  }
  if (product_ == Product::text) write_text(slot, message.format);
  const bool summed = message.format == Format::sum;
  if (!summed) std::ranges::copy(working_, last_.data() + node * working_.size());
  std::ranges::copy(working_, latest_.data() + node * working_.size());
  if (window_) {
    const ByNode& by_node = movement_.by_node();
    memory_.sent(node, by_node.added(slot).size(), by_node.expired(slot).size(), summed);
  }
  return message;
}

void Forwarder::write_text(std::size_t slot, Format format) {
  texts_[slot].bytes.clear();
  if (format == Format::sum) {
    put_tally(texts_[slot], feed_.ensemble(), change_);
  } else {
    list_records(texts_[slot], slot);
  }
}

// It leaves the readings of the last new record in `working_`.
template <class Out>
Forwarder::Listing Forwarder::list_records(Out& out, std::size_t slot) {
  const Inputs& inputs = feed_.inputs();
  const std::span<const std::uint32_t> added = movement_.by_node().added(slot);
  const Leaving left = leaving(slot);
  std::ranges::copy(last_readings(movement_.nodes()[slot]), working_.begin());

  const Format format = put_list_head(out, added.size(), left.any());
  const std::uint64_t head_bytes = out.size();
  for (const std::uint32_t record : added)
    put_record(out, inputs, *movement_.added().records, record, working_.data());
  if (!left.any()) return {format, out.size(), out.size()};

  ByteCounter plain{out.size() - head_bytes};
  put_list_head(plain, added.size(), false);
  out.put(std::uint64_t{left.sent});
  if (ages_) out.put(std::uint64_t{left.aged});
  scratch_ = working_;
  for (const std::uint32_t record : movement_.by_node().expired(slot).first(left.sent)) {
    put_record(out, inputs, window_->expired(), record, scratch_.data());
  }
  return {format, out.size(), plain.bytes};
}

Leaving Forwarder::leaving(std::size_t slot) const {
  if (!keeps_older_records(slot)) return {};
  const std::span<const std::uint32_t> records = movement_.by_node().expired(slot);
  const std::size_t sent = std::min(records.size(), memory_.held(movement_.nodes()[slot]).unknown);
  const auto too_old = [&](std::uint32_t record) { return record >= window_->displaced(); };
  return {sent, static_cast<std::size_t>(std::ranges::count_if(records.subspan(sent), too_old))};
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
  change_.moments.trim();  // it got the limbs that any node's readings reach
  tallier_.count_terms(slot, slot + 1, change_.counts);
  if (!total_) return;
  tallier_.add_moments(std::exchange(slots_in_total_, slot + 1), slot, total_->moments);
  total_->moments += change_.moments;
}

// The sum costs far more to work out than the list. Where the last one was half as long again as this list,
// it is tried only now and then.
bool Forwarder::sum_may_be_shorter(LastSum& last, std::uint64_t listed) const {
  constexpr std::uint32_t retry_every = 32;
  return feed_.ensemble().counters() != 0 || 2 * std::uint64_t{last.bytes} < 3 * listed ||
         ++last.skipped_since == retry_every;
}

}  // namespace cbmon::numeric
