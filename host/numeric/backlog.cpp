#include "host/numeric/backlog.hpp"

#include <algorithm>

#include "host/numeric/encoding.hpp"

namespace cbmon::numeric {
namespace {

// A generous size for what a digest has and a replay has not: two whole readings a field, and a drift.
std::uint64_t most_extra_bytes(const Feed& feed) {
  const std::uint64_t drift = 40 * feed.ensemble().layout().moments().size() + 8 * feed.ensemble().counters();
  return 256 + 32 * feed.inputs().fields.size() + (feed.longest_window().in_records() ? drift : 0);
}

}  // namespace

Backlog::Terms::Terms(const Feed& of, std::int64_t every)
    : feed(of), window(of.longest_window()), tick_length(every), most_stale_bytes(most_extra_bytes(of)) {}

void Backlog::restart(std::span<const Decimal> last_readings) {
  told_readings_.assign(last_readings.begin(), last_readings.end());
  messages_ = bytes_ = date_bytes_ = stale_bytes_ = 0;
  newest_format_ = Format::nothing;
  only_new_records_ = true;
  replay_.bytes.clear();
  records_.pop(records_.size());
  panes_.clear();
  first_pane_ = 0;
}

void Backlog::withhold(const Terms& terms, std::int64_t at, const Forwarder& forwarder, std::size_t slot) {
  const Forwarder::Message message = forwarder.messages()[slot];
  const ByteSpan text = forwarder.text(slot);
  const std::uint64_t date =
      date_of(messages_++ == 0 ? 0 : (at - newest_) / terms.tick_length, message.format);
  if (forwarder.makes_text() && has_replay(terms)) {
    replay_.put(date);
    replay_.put_raw(text);
  }
  date_bytes_ += varint_size(date);
  bytes_ += message.bytes;
  newest_ = at;
  newest_format_ = message.format;
  only_new_records_ = only_new_records_ && message.only_new_records;

  const bool summed = message.format == Format::sum;
  const Movement& movement = forwarder.movement();
  const auto listed = summed ? std::span<const std::uint32_t>() : movement.by_node().added(slot);
  for (const std::uint32_t record : listed) records_.push(*movement.added().records, record, record + 1);
  if (!terms.window.in_records()) {
    panes_.push_back(
        {at, listed.size(), message.bytes, summed ? Payload(text.begin(), text.end()) : Payload()});
    drop_expired_panes(terms, at);
  } else if (summed) {
    // After a sum, the coordinator of `forward` holds no record of the window by itself.
    records_.pop(records_.size());
    stale_bytes_ = bytes_;
  } else if (const auto length = static_cast<std::size_t>(terms.window.length); records_.size() > length) {
    stale_bytes_ += 1 + message.bytes * (records_.size() - length) / listed.size();
    records_.pop(records_.size() - length);
  }
}

void Backlog::drop_expired_panes(const Terms& terms, std::int64_t at) {
  for (; first_pane_ < panes_.size() && after(panes_[first_pane_].at, terms.window.length) <= at;
       ++first_pane_) {
    records_.pop(panes_[first_pane_].records);
    stale_bytes_ += 1 + panes_[first_pane_].bytes;
  }
  if (2 * first_pane_ < panes_.size()) return;
  panes_.erase(panes_.begin(), panes_.begin() + static_cast<std::ptrdiff_t>(first_pane_));
  first_pane_ = 0;
}

std::pair<Format, CatchUp> Backlog::catch_up(const Terms& terms, const Present& present) {
  const bool on_time = messages_ != 0 && newest_ == present.at;
  const std::uint64_t whole = worth(present);
  if (messages_ == 0 || (messages_ == 1 && on_time))
    return {newest_format_, {present.node, bytes_, whole, on_time}};

  drop_expired_panes(terms, present.at);
  ByteCounter digest;
  put_digest(digest, terms, present);
  const std::uint64_t replay = bytes_ + date_bytes_ + varint_size(closing_date(terms, present.at));
  const std::uint64_t untold = whole % worth_unit;
  if (has_replay(terms) && replay <= digest.bytes + untold)
    return {Format::replay, {present.node, replay, whole, on_time}};
  // The digest of a window in records has no dates. Such a window moves only with a message.
  return {Format::digest, {present.node, digest.bytes, whole - untold, on_time || terms.window.in_records()}};
}

void Backlog::put(ByteWriter& out, Format format, const Terms& terms, const Present& present) const {
  if (format == Format::digest) {
    put_digest(out, terms, present);
  } else if (format == Format::replay) {
    out.put_raw(replay_.bytes);
    out.put(closing_date(terms, present.at));
  } else if (format != Format::nothing) {
    out.put_raw(ByteSpan(replay_.bytes).last(bytes_));
  }
}

template <class Out>
void Backlog::put_digest(Out& out, const Terms& terms, const Present& present) const {
  std::vector<Decimal> last = told_readings_;
  if (terms.window.in_records()) {
    put_window(out, terms, present, last.data());
  } else {
    put_panes(out, terms, present.at, last.data());
  }
  const bool differs = !std::ranges::equal(last, present.last_readings);
  out.put(2 * (worth(present) / worth_unit) + (differs ? 1 : 0));
  if (!differs) return;
  for (std::uint32_t field = 0; field < last.size(); ++field) {
    if (last[field] == present.last_readings[field]) continue;
    out.put(field + 1);
    put_whole(out, present.last_readings[field]);
  }
  out.put(0U);
}

template <class Out>
void Backlog::put_panes(Out& out, const Terms& terms, std::int64_t at, Decimal* last) const {
  std::int64_t previous = first_pane_ < panes_.size() ? panes_[first_pane_].at : at;
  std::size_t record = records_.first();
  for (const Pane& pane : std::span(panes_).subspan(first_pane_)) {
    const Format format = pane.records == 0 ? Format::sum : pane.records == 1 ? Format::record : Format::list;
    out.put(date_of((pane.at - std::exchange(previous, pane.at)) / terms.tick_length, format));
    if (format != Format::sum) {
      put_list_head(out, pane.records, false);
    } else if constexpr (std::is_same_v<Out, ByteCounter>) {
      out.bytes += pane.bytes;  // a forwarder that makes no text gave only the size
    } else {
      out.put_raw(pane.sum);
    }
    for (const std::size_t end = record + pane.records; record < end; ++record) {
      put_record(out, terms.feed.inputs(), records_.records(), record, last);
    }
  }
  out.put(date_of((at - previous) / terms.tick_length, Format::nothing));
}

template <class Out>
void Backlog::put_window(Out& out, const Terms& terms, const Present& present, Decimal* last) const {
  const std::size_t known = present.held.records - present.held.unknown;
  const std::size_t fresh = std::min(records_.size(), known);  // the others grew too old
  out.put(std::uint64_t{fresh});
  const Records& records = records_.records();
  for (std::size_t record = records.size() - fresh; record < records.size(); ++record) {
    put_record(out, terms.feed.inputs(), records, record, last);
  }
  if (fresh == static_cast<std::size_t>(terms.window.length)) return;
  const Summed summed = present.held.unknown == 0 ? Summed::none
                        : only_new_records_       ? Summed::unchanged
                                                  : Summed::follows_from_drift;
  out.put(summed_cases * (known - fresh) + static_cast<std::uint64_t>(summed));
  if (summed == Summed::follows_from_drift) put_tally(out, terms.feed.ensemble(), *present.drift);
}

}  // namespace cbmon::numeric
