#pragma once

// The payloads of the sections of `auto`. The decoders check what can be checked without the protocol's
// state.

#include <algorithm>

#include "host/auto_pairs/messages.hpp"
#include "host/pairs/pane_wire.hpp"
#include "host/wire/packed_counts.hpp"

namespace cbmon::auto_pairs {

inline constexpr std::uint32_t change_follows = 7;

/// Non-zero changes of ascending slots. Slots lie close together and changes are small, so three bits of
/// a gap's byte hold the change, or say that it follows.
template <class Out>
void put_slot_changes(Out& out, std::span<const Count> changes) {
  std::uint32_t next = 0;
  for (const auto& [slot, change] : changes) {
    const std::uint32_t code = zigzag(-change) - 1;  // 1, -1, 2, ... are 0, 1, 2, ...
    out.put(std::uint64_t{slot - next} * 8 + std::min(code, change_follows));
    if (code >= change_follows) out.put(code - change_follows);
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

template <class Out>
void put(Out& out, const std::vector<WatchChanges>& views) {
  for (const WatchChanges& changes : views) put(out, changes);
}

template <class Out>
void put(Out& out, const Reply& reply) {
  for (const std::uint32_t count : reply.counts) out.put(count);
}

template <class Out>
void put(Out& out, const CatchUp& catch_up, const Terms& terms) {
  for (const HeldPane& pane : catch_up.panes) put(out, pane, terms);
  out.put(0U);
  out.put(catch_up.remitted);
  if (!terms.in_records) return;
  out.put_raw(catch_up.listings);
  put_end_of_listings(out, catch_up.after_sum);
}

/// A number of bytes of credit.
[[nodiscard]] std::uint64_t get_credit(ByteReader& in);
[[nodiscard]] Report get_report(ByteReader& in, std::uint32_t node, const Terms& terms);
[[nodiscard]] std::vector<WatchChanges> get_watch_changes(ByteReader& in, const Terms& terms);
[[nodiscard]] Reply get_reply(ByteReader& in, std::uint32_t node, std::size_t counts);
/// Stops before the listings, which are for a PaneReader. HeldPane::at is left as Terms::pane_number gave it.
[[nodiscard]] CatchUp get_catch_up(ByteReader& in, std::uint32_t node, const Terms& terms);

}  // namespace cbmon::auto_pairs
