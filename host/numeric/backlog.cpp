#include "host/numeric/backlog.hpp"

#include <algorithm>

#include "host/numeric/encoding.hpp"

namespace cbmon::numeric {
namespace {

// A message within a catch-up starts with the ticks from it to the next, and two bits for its kind.
std::uint64_t gap_size(const Backlog::Rules& rules, std::int64_t from, std::int64_t to) {
  return varint_size(4 * static_cast<std::uint64_t>((to - from) / rules.tick_length));
}

}  // namespace

void Backlog::restart(std::span<const Decimal> last_readings) {
  told_readings_.assign(last_readings.begin(), last_readings.end());
  messages_ = bytes_ = gap_bytes_ = 0;
  only_new_records_ = true;
  records_.clear();
  panes_.clear();
  first_record_ = first_pane_ = 0;
}

void Backlog::withhold(const Rules& rules, std::int64_t at, const Forwarder& forwarder, std::size_t slot) {
  const Forwarder::Message message = forwarder.messages()[slot];
  if (messages_++ != 0) gap_bytes_ += gap_size(rules, newest_, at);
  newest_ = at;
  bytes_ += message.bytes;
  only_new_records_ = only_new_records_ && message.only_new_records;

  const Movement& movement = forwarder.movement();
  const auto listed = message.summed ? std::span<const std::uint32_t>() : movement.by_node().added(slot);
  for (const std::uint32_t record : listed) records_.append(*movement.added().records, record, record + 1);
  if (rules.window.in_records()) {
    // After a sum, the coordinator of `forward` holds no record of the window by itself.
    drop_records(message.summed ? kept() : kept() - std::min<std::size_t>(kept(), rules.window.length));
  } else {
    panes_.push_back({at, message.summed ? message.bytes : 0, listed.size()});
    drop_expired_panes(rules, at);
  }
}

Backlog::CatchUp Backlog::catch_up(const Rules& rules, std::int64_t at,
                                   std::span<const Decimal> last_readings, std::uint64_t drift_bytes) {
  const std::uint64_t worth = bytes_ + messages_ * rules.overhead;
  if (messages_ == 0 || (messages_ == 1 && newest_ == at)) return {bytes_, worth};
  const std::uint64_t replay = bytes_ + gap_bytes_ + gap_size(rules, newest_, at);

  // The short form says roughly what was withheld, which the coordinator could not otherwise know.
  constexpr std::uint64_t worth_unit = 16;
  std::uint64_t digest = varint_size(worth / worth_unit);
  if (rules.window.in_records()) {
    const auto length = static_cast<std::uint64_t>(rules.window.length);
    const bool replaced = kept() == length && !rules.ages;
    // Unless the records are all there is, it gives how many the window holds, and how many only in sums.
    if (!replaced) digest += 2 * varint_size(length) + (only_new_records_ ? 0 : drift_bytes);
  } else {
    drop_expired_panes(rules, at);
    for (std::size_t i = first_pane_; i < panes_.size(); ++i) {
      const Pane& pane = panes_[i];
      digest += gap_size(rules, pane.at, i + 1 < panes_.size() ? panes_[i + 1].at : at) +
                (pane.records == 0 ? pane.sum_bytes : varint_size(std::uint64_t{pane.records}));
    }
  }
  digest += record_bytes(*rules.inputs, last_readings);
  const std::uint64_t untold = worth % worth_unit;
  return digest + untold < replay ? CatchUp{digest, worth - untold} : CatchUp{replay, worth};
}

void Backlog::drop_records(std::size_t count) {
  first_record_ += count;
  if (first_record_ < std::max<std::size_t>(kept(), 64)) return;
  Records rest;
  rest.append(records_, first_record_, records_.size());
  records_ = std::move(rest);
  first_record_ = 0;
}

void Backlog::drop_expired_panes(const Rules& rules, std::int64_t at) {
  for (; first_pane_ < panes_.size() && after(panes_[first_pane_].at, rules.window.length) <= at;
       ++first_pane_) {
    drop_records(panes_[first_pane_].records);
  }
  if (2 * first_pane_ < panes_.size()) return;
  panes_.erase(panes_.begin(), panes_.begin() + static_cast<std::ptrdiff_t>(first_pane_));
  first_pane_ = 0;
}

// The records, and then, whole, each last reading that the records left out would have made different.
std::uint64_t Backlog::record_bytes(const Inputs& inputs, std::span<const Decimal> last_readings) const {
  ByteCounter out;
  std::vector<Decimal> last = told_readings_;
  for (std::size_t i = first_record_; i < records_.size(); ++i)
    put_record(out, inputs, records_, i, last.data());
  const bool differs = !std::ranges::equal(last, last_readings);
  out.put(std::uint64_t{2 * kept() + (differs ? 1 : 0)});
  if (!differs) return out.bytes;
  for (std::uint32_t field = 0; field < last.size(); ++field) {
    if (last[field] == last_readings[field]) continue;
    out.put(field + 1);
    out.put(zigzag(std::int64_t{last_readings[field].exponent}));
    out.put(zigzag(last_readings[field].digits));
  }
  out.put(0U);
  return out.bytes;
}

}  // namespace cbmon::numeric
