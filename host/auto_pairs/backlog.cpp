#include "host/auto_pairs/backlog.hpp"

#include <utility>

#include "host/window/tick.hpp"

namespace cbmon::auto_pairs {

void Backlog::shrink(Time at, Accumulator& scratch) {
  if (terms_.in_records) {
    // Waiting for the size to double keeps the work of merging in proportion to the input.
    if (pane_bytes_ > 2 * merged_bytes_ && panes_.size() > 1) merge(scratch);
    return;
  }
  const Time window = terms_.feed.views[terms_.longest_view].window.length;
  for (; !panes_.empty() && after(panes_.front().pane.at, window) <= at; panes_.pop_front()) {
    pane_bytes_ -= panes_.front().bytes;
  }
}

void Backlog::merge(Accumulator& scratch) {
  for (const Held& held : panes_) {
    for (const auto& [counter, change] : held.pane.counts) scratch.add(counter, change);
  }
  HeldPane sum;
  scratch.drain(sum.counts);
  if (const std::uint64_t bytes = size_of(sum, terms_); bytes <= pane_bytes_) {
    panes_.clear();
    pane_bytes_ = 0;
    hold(std::move(sum), bytes);
  }
  merged_bytes_ = pane_bytes_;
}

void Backlog::hold(HeldPane pane, std::uint64_t bytes) {
  panes_.push_back({std::move(pane), bytes});
  pane_bytes_ += bytes;
}

void Backlog::note_listing(const Panes& panes, std::size_t pane, std::int64_t records) {
  const bool summed = panes.listed[pane] == Panes::summed;
  after_sum_ = after_sum_ || summed;
  if (!summed && panes.listed[pane] != 0) {
    listings_.push_back({panes.listed[pane], panes.bytes[pane],
                         panes.encoded.empty() ? Payload() : panes.encoded[pane].payload});
    listed_records_ += panes.listed[pane];
    listed_bytes_ += panes.bytes[pane];
  }
  // After a sum, the coordinator of `forward` expires no older record by itself either.
  for (; !listings_.empty() && (summed || listed_records_ - listings_.front().records >= records);
       listings_.pop_front()) {
    listed_records_ -= listings_.front().records;
    listed_bytes_ -= listings_.front().bytes;
  }
}

CatchUp Backlog::surrender(std::uint32_t node) && {
  CatchUp catch_up{node, 0, {}, {}, after_sum_};
  for (const Listing& listing : listings_)
    catch_up.listings.insert(catch_up.listings.end(), listing.payload.begin(), listing.payload.end());
  catch_up.listings.resize(listed_bytes_);
  for (Held& held : panes_) catch_up.panes.push_back(std::move(held.pane));
  return catch_up;
}

}  // namespace cbmon::auto_pairs
