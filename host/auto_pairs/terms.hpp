#pragma once

// What both ends of `auto` know in advance, and the arithmetic of its ledger. docs/protocol.md has the
// argument that the ledger keeps the traffic within 1.05 times that of `forward`.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "host/pairs/plan.hpp"
#include "host/pairs/readers.hpp"
#include "host/wire/site_map.hpp"
#include "host/wire/traffic.hpp"

namespace cbmon::auto_pairs {

/// The right to send bytes, in twentieths of one.
using Credit = std::int64_t;

constexpr Credit price_of(std::uint64_t bytes) { return 20 * static_cast<Credit>(bytes); }
/// What `auto` may spend where `forward` sends these bytes.
constexpr Credit allowance_for(std::uint64_t bytes) { return 21 * static_cast<Credit>(bytes); }
constexpr std::uint64_t bytes_for(Credit credit) { return static_cast<std::uint64_t>(credit / price_of(1)); }

/// A message with one empty section, such as a recall.
inline constexpr std::uint64_t bare_message_bytes = header_bytes + section_tag_bytes;
/// What a catch-up costs besides its panes: the end of their list, and a remittance of 0.
inline constexpr std::uint64_t catch_up_bytes = bare_message_bytes + 2;
/// A node keeps a *cushion* of credit beyond its debts, of at least this many bytes.
inline constexpr std::uint64_t least_cushion = header_bytes;
/// What a node is given with the order to withhold.
constexpr Credit starting_credit(std::uint64_t cushion) { return price_of(catch_up_bytes + cushion); }

/// Keeps every bound, and the difference of any two, within 31 bits.
inline constexpr std::int64_t max_withheld_records = 1 << 26;

struct Terms {
  /// `feed` and `site_map` must outlive the terms. The map is null in one process.
  Terms(const PairFeed& pair_feed, Extent every, bool only_feed, const SiteMap* site_map);

  /// Whether no other rules or nodes share a node's messages. If they do, silence may not save a header.
  [[nodiscard]] bool owns_header(std::uint32_t node) const {
    return alone && (sites == nullptr || sites->nodes_at(sites->place_of(node).site).size() == 1);
  }
  /// The part of a forwarded pane's message that counts as this feed's.
  [[nodiscard]] std::uint64_t forward_bytes(std::uint32_t node, std::uint32_t pane_bytes) const {
    return pane_bytes + section_tag_bytes + (owns_header(node) ? header_bytes : 0);
  }

  /// Names the tick of a pane among those of the longest window, from 1 to `pane_numbers()`.
  [[nodiscard]] std::uint64_t pane_number(Time at) const;
  [[nodiscard]] std::uint64_t pane_numbers() const;
  /// The latest tick up to `now` that has this number.
  [[nodiscard]] Time pane_time(std::uint64_t number, Time now) const;

  /// About how many conditions of a view read so many changed counters.
  [[nodiscard]] std::size_t likely_readers(const PairView& view, std::size_t changes) const {
    return changes * 2 * view.conditions.size() / feed.index.keywords();
  }

  const PairFeed& feed;
  Time tick_length;
  bool alone;  ///< whether the feed has all the rules
  const SiteMap* sites;
  bool in_records;
  std::size_t longest_view = 0;
  /// Only nodes below this withhold, since that takes a row of all counters at each end. At the first tick a
  /// site goes by its own numbers.
  std::uint32_t node_limit;
  std::vector<Readers> readers;  ///< of each view
};

/// Whether nodes may withhold this feed's counts. Otherwise `auto` is `forward`.
[[nodiscard]] bool can_withhold(const PairFeed& feed);

}  // namespace cbmon::auto_pairs
