#include "host/auto_pairs/messages.hpp"

#include <algorithm>

#include "host/wire/packed_counts.hpp"

namespace cbmon::auto_pairs {
namespace {

/// Non-zero changes of ascending slots. Slots lie close together and changes are small, so three bits of
/// a gap's byte hold the change, or say that it follows.
template <class Out>
void put_slot_changes(Out& out, std::span<const Count> changes) {
  constexpr std::uint32_t follows = 7;
  std::uint32_t next = 0;
  for (const auto& [slot, change] : changes) {
    const std::uint32_t code = zigzag(-change) - 1;  // 1, -1, 2, ... are 0, 1, 2, ...
    out.put(std::uint64_t{slot - next} * 8 + std::min(code, follows));
    if (code >= follows) out.put(code - follows);
    next = slot + 1;
  }
}

template <class Out>
void put(Out& out, const Report& report) {
  // The first view's length carries a bit that says whether a remittance comes last.
  for (const std::vector<Count>& changes : report.changes) {
    const bool first = &changes == &report.changes.front();
    out.put(std::uint64_t{first ? 2 * changes.size() + (report.remitted != 0 ? 1 : 0) : changes.size()});
    put_slot_changes(out, changes);
  }
  if (report.remitted != 0) out.put(report.remitted);
}

template <class Out>
void put(Out& out, const WatchChanges& changes) {
  out.put(std::uint64_t{changes.size()});
  std::uint32_t next = 0;
  for (const auto& [slot, watch] : changes) {
    // The most common bounded watch, with the implicit gauge, has a code of its own.
    const std::uint32_t gauge = 4 * watch.ratio + (watch.firing ? 2 : 0) + (watch.holding ? 1 : 0);
    out.put(std::uint64_t{slot - next} * 4 + (gauge == 0 ? static_cast<std::uint32_t>(watch.kind) : 3));
    if (gauge != 0) out.put(gauge);
    next = slot + 1;
  }
}

template <class Out>
void put(Out& out, const HeldPane& pane, const Terms& terms) {
  out.put(terms.pane_number(pane.at));
  put_packed_counts(out, pane.counts, terms.in_records ? Signs::both : Signs::positive);
}

void charge(Traffic& traffic, const std::vector<CatchUp>& catch_ups, const Terms& terms) {
  for (const CatchUp& catch_up : catch_ups) traffic.add_section(catch_up.node, size_of(catch_up, terms));
}

}  // namespace

std::uint64_t size_of(const Report& report) {
  ByteCounter out;
  put(out, report);
  return out.bytes;
}

std::uint64_t size_of(const Reply& reply) {
  ByteCounter out;
  for (const std::uint32_t count : reply.counts) out.put(count);
  return out.bytes;
}

std::uint64_t size_of(const std::vector<WatchChanges>& views) {
  ByteCounter out;
  for (const WatchChanges& changes : views) put(out, changes);
  return out.bytes;
}

std::uint64_t size_of(const HeldPane& pane, const Terms& terms) {
  ByteCounter out;
  put(out, pane, terms);
  return out.bytes;
}

std::uint64_t size_of(const CatchUp& catch_up, const Terms& terms) {
  ByteCounter out;
  for (const HeldPane& pane : catch_up.panes) put(out, pane, terms);
  out.put(0U);
  out.put(catch_up.remitted);
  return out.bytes + catch_up.listed_bytes;
}

void charge(Traffic& traffic, const Reports& reports, const Terms& terms) {
  if (reports.forwarded) reports.forwarded->charge(traffic);
  for (const Report& report : reports.reports) traffic.add_section(report.node, size_of(report));
  charge(traffic, reports.catch_ups, terms);
}

void charge(Traffic& traffic, const Orders& orders) {
  const std::uint64_t change_bytes = size_of(orders.changes);
  const std::uint64_t list_bytes = size_of(orders.lists);
  for (const std::uint32_t node : orders.recalled) traffic.add_section(node, 0);
  for (const std::uint32_t node : orders.kept) traffic.add_section(node, change_bytes);
  for (const auto& [node, cushion] : orders.released)
    traffic.add_section(node, varint_size(cushion) + list_bytes);
}

void charge(Traffic& traffic, const Replies& replies, const Terms& terms) {
  for (const Reply& reply : replies.replies) traffic.add_section(reply.node, size_of(reply));
  charge(traffic, replies.catch_ups, terms);
}

}  // namespace cbmon::auto_pairs
