#include "host/auto_pairs/quiet_node.hpp"

#include <algorithm>
#include <utility>

namespace cbmon::auto_pairs {
namespace {

constexpr std::uint64_t max_varint_bytes = 10;
static_assert(least_cushion > max_varint_bytes, "the cushion pays for a remittance and the end of listings");

}  // namespace

QuietNode::QuietNode(const Terms& terms, const std::vector<WatchList>& lists, std::uint32_t node,
                     std::span<const Count> counts, Credit credit, std::uint64_t cushion)
    : terms_(terms), node_(node), backlog_(terms), credit_(credit), cushion_(cushion) {
  views_.reserve(lists.size());
  for (std::size_t view = 0; view < lists.size(); ++view)
    views_.emplace_back(terms, view, lists[view], counts);
}

QuietNode::Outcome QuietNode::advance(Time at, Pane pane, bool announce, Accumulator& scratch, Report& report,
                                      Work& work) {
  backlog_.shrink(at, scratch);
  const auto counts = pane.panes != nullptr ? pane.panes->counts_of(pane.index) : std::span<const Count>();
  const std::int64_t records =
      std::int64_t{views_[terms_.longest_view].own()[records_counter]} + change_of_records(counts);
  if (records > max_withheld_records) return Outcome::broke;

  report.node = node_;
  report.remitted = 0;
  report.changes.resize(views_.size());
  HeldPane held{at, {}};
  bool speaks = announce;
  for (std::size_t view = 0; view < views_.size(); ++view) {
    report.changes[view].clear();
    const auto kept = views_[view].advance(at, counts, scratch, report.changes[view], work);
    if (view == terms_.longest_view) held.counts.assign(kept.begin(), kept.end());
    speaks = speaks || !report.changes[view].empty();
  }

  const std::uint32_t pane_bytes = pane.panes != nullptr ? pane.panes->bytes[pane.index] : 0;
  Credit gain = pane.panes != nullptr ? allowance_for(terms_.forward_bytes(node_, pane_bytes)) : 0;
  // A header that other rules share is paid for whenever `forward` would send one.
  const bool pays_header = terms_.owns_header(node_) || pane.panes == nullptr;
  if (speaks) gain -= price_of((pays_header ? header_bytes : 0) + section_tag_bytes + size_of(report));
  const std::uint64_t held_bytes = held.counts.empty() ? 0 : size_of(held, terms_);
  const bool noted = terms_.in_records && pane.panes != nullptr;
  const bool listed = noted && pane.panes->listed[pane.index] != Panes::summed;
  if (spare() + gain < price_of(held_bytes + (listed ? pane_bytes : 0))) return Outcome::broke;

  credit_ += gain;
  if (held_bytes != 0) backlog_.hold(std::move(held), held_bytes);
  if (noted) backlog_.note_listing(*pane.panes, pane.index, records);
  if (!speaks) return Outcome::silent;
  remit(pane_bytes, report);
  return Outcome::reported;
}

void QuietNode::remit(std::uint64_t pane_bytes, Report& report) {
  // It keeps some for a tick that is worse than this one, and remits more rarely as it grows richer.
  const std::uint64_t spare_bytes = bytes_for(spare());
  const std::uint64_t kept = cushion_ + std::min(pane_bytes, spare_bytes) / 2;
  if (spare_bytes < kept + std::max<std::uint64_t>(header_bytes, remitted_ / 8)) return;
  report.remitted = spare_bytes - kept;
  remitted_ += report.remitted;
  credit_ -= price_of(report.remitted + varint_size(report.remitted));
}

std::optional<Reply> QuietNode::reply(const std::vector<std::vector<std::uint32_t>>& counters) {
  Reply reply{node_, {}};
  for (std::size_t view = 0; view < views_.size(); ++view) {
    for (const std::uint32_t counter : counters[view]) reply.counts.push_back(views_[view].own()[counter]);
  }
  credit_ += reply_grant(reply.counts.size());
  const Credit price = price_of(bare_message_bytes + size_of(reply));
  if (spare() < price) return std::nullopt;
  credit_ -= price;
  return reply;
}

CatchUp QuietNode::catch_up() && {
  const std::uint64_t spare_bytes = bytes_for(std::max<Credit>(spare(), 0));
  CatchUp catch_up = std::move(backlog_).surrender(node_);
  catch_up.remitted = spare_bytes - std::min(spare_bytes, max_varint_bytes);
  return catch_up;
}

}  // namespace cbmon::auto_pairs
