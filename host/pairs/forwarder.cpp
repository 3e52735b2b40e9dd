#include "host/pairs/forwarder.hpp"

#include <algorithm>

#include "host/pairs/pane_wire.hpp"

namespace cbmon {
namespace {

constexpr auto put_record = [](auto& out, const Records& records, std::uint32_t record) {
  put_keywords(out, records.words_of(record));
};

}  // namespace

Forwarder::Forwarder(const PairFeed& feed, std::optional<Time> max_age, bool encode)
    : encode_(encode),
      expander_(feed.index),
      selection_(feed.selection),
      accumulator_(feed.index.counters()) {
  if (const auto window = feed.record_window()) window_.emplace(window->length, max_age);
}

std::shared_ptr<const Panes> Forwarder::advance(const Tick& tick) {
  const std::shared_ptr<const Records> selected = selection_.apply(tick.records);
  if (window_) window_->advance(tick, *selected);
  const Records& added = window_ ? window_->added() : *selected;
  const Records& expired = window_ ? window_->expired() : none_;
  if (added.empty() && expired.empty()) return nullptr;

  const std::shared_ptr<Panes> made = batches_.take();
  Panes& panes = *made;
  by_node_.group(tick.nodes, added, expired);
  for (std::size_t slot = 0; slot < by_node_.nodes().size(); ++slot) {
    accumulate(added, by_node_.added(slot), 1);
    accumulate(expired, by_node_.expired(slot), -1);
    accumulator_.drain(panes.counts);
    panes.node.push_back(by_node_.nodes()[slot]);
    panes.start.push_back(panes.counts.size());
    const PaneForm form = window_ ? choose_in_records(slot, panes) : choose_in_time(added, slot, panes);
    if (encode_) panes.encoded.push_back({form, encode(form, added, slot, panes)});
    if (window_) {
      memory_.sent(panes.node.back(), by_node_.added(slot).size(), by_node_.expired(slot).size(),
                   form == PaneForm::sum);
    }
  }
  return made;
}

void Forwarder::accumulate(const Records& records, std::span<const std::uint32_t> chosen, std::int32_t step) {
  std::uint64_t updates = 0;
  expander_.expand(records, chosen, [&](std::uint32_t counter) {
    accumulator_.add(counter, step);
    ++updates;
  });
  updates_ += updates;
}

PaneForm Forwarder::choose_in_time(const Records& added, std::size_t slot, Panes& panes) const {
  ByteCounter summed;
  put_counts(summed, panes.counts_of(slot), Signs::positive);
  // A keyword takes at least a byte, which settles it for most large panes.
  std::uint64_t keywords = 0;
  for (const std::uint32_t record : by_node_.added(slot)) keywords += added.words_of(record).size();
  ByteCounter listed{keywords};
  if (keywords < summed.bytes) {
    listed = {};
    put_pane(listed, added, by_node_.added(slot), summed.bytes);
  }
  panes.bytes.push_back(static_cast<std::uint32_t>(std::min(summed.bytes, listed.bytes)));
  return listed.bytes < summed.bytes ? PaneForm::records : PaneForm::sum;
}

PaneForm Forwarder::choose_in_records(std::size_t slot, Panes& panes) const {
  ByteCounter summed;
  put_counts(summed, panes.counts_of(slot), Signs::both);
  const std::uint64_t listed = memory_.size_of_records(*window_, by_node_, slot, put_record);
  const bool as_sum = summed.bytes < listed;
  panes.listed.push_back(as_sum ? Panes::summed : static_cast<std::uint32_t>(by_node_.added(slot).size()));
  panes.bytes.push_back(static_cast<std::uint32_t>(std::min(summed.bytes, listed)));
  return as_sum ? PaneForm::sum : PaneForm::records;
}

Payload Forwarder::encode(PaneForm form, const Records& added, std::size_t slot, const Panes& panes) const {
  ByteWriter out;
  out.bytes.reserve(panes.bytes[slot]);
  if (form == PaneForm::sum) {
    put_counts(out, panes.counts_of(slot), window_ ? Signs::both : Signs::positive);
  } else if (window_) {
    memory_.put_records(out, *window_, by_node_, slot, put_record);
  } else {
    put_pane(out, added, by_node_.added(slot));
  }
  return std::move(out.bytes);
}

}  // namespace cbmon
