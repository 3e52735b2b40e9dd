#include "host/pairs/forwarder.hpp"

#include <algorithm>

namespace cbmon {

std::uint64_t size_of_pane(const Records& records, std::span<const std::uint32_t> chosen,
                           std::uint64_t enough) {
  ByteCounter out;
  std::uint32_t empty = 0;
  for (const std::uint32_t record : chosen) {
    if (out.bytes >= enough) return out.bytes;
    if (const auto words = records.words_of(record); words.empty()) {
      ++empty;
    } else {
      put_keywords(out, words);
    }
  }
  out.put(empty);
  return out.bytes + 1;  // and a 0 to close the list
}

Forwarder::Forwarder(const PairFeed& feed, std::optional<Time> max_age)
    : expander_(feed.index), selection_(feed.selection), accumulator_(feed.index.counters()) {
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
    const std::span<const Count> sum = panes.counts_of(slot);
    panes.bytes.push_back(
        static_cast<std::uint32_t>(window_ ? size_in_records(slot, panes) : size_in_time(added, slot, sum)));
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

std::uint64_t Forwarder::size_in_time(const Records& added, std::size_t slot,
                                      std::span<const Count> sum) const {
  ByteCounter summed;
  put_counts(summed, sum, Signs::positive);
  // A keyword takes at least a byte, which settles it for most large panes.
  std::uint64_t keywords = 0;
  for (const std::uint32_t record : by_node_.added(slot)) keywords += added.words_of(record).size();
  if (keywords >= summed.bytes) return summed.bytes;
  return std::min(summed.bytes, size_of_pane(added, by_node_.added(slot), summed.bytes));
}

std::uint64_t Forwarder::size_in_records(std::size_t slot, Panes& panes) {
  ByteCounter summed;
  put_counts(summed, panes.counts_of(slot), Signs::both);
  const std::uint32_t node = by_node_.nodes()[slot];
  const std::uint64_t listed = memory_.size_of_records(
      *window_, by_node_, slot, [](ByteCounter& out, const Records& records, std::uint32_t record) {
        put_keywords(out, records.words_of(record));
      });
  const bool as_sum = summed.bytes < listed;
  const auto added = static_cast<std::uint32_t>(by_node_.added(slot).size());
  memory_.sent(node, added, by_node_.expired(slot).size(), as_sum);
  panes.listed.push_back(as_sum ? Panes::summed : added);
  return std::min(summed.bytes, listed);
}

}  // namespace cbmon
