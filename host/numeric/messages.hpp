#pragma once

// What the halves of `forward` and `auto` say to each other about one feed.

#include <cstdint>
#include <optional>
#include <vector>

#include "host/numeric/tally.hpp"
#include "host/wire/bytes.hpp"

namespace cbmon::numeric {

/// The kinds of section that a node sends. The first three are the messages of `forward`.
enum class Format : std::uint8_t {
  record,   ///< one new record
  list,     ///< a head and the new records; if the head says so, also the counts of Leaving and its records
  sum,      ///< a tally
  nothing,  ///< a catch-up on no messages
  replay,   ///< dated messages, and a closing date
  digest,   ///< what of them still matters: see Backlog
};

/// The kinds of section that the coordinator of `auto` sends.
enum class SpellOrder : std::uint8_t {
  charters,  ///< one for each view
  resume,    ///< catch up, and forward from now on
};

/// The records that leave a node's window in records, besides those that the coordinator holds and can see
/// to be pushed out.
struct Leaving {
  std::size_t sent = 0;  ///< the oldest, which it knows only as part of a sum
  std::size_t aged = 0;  ///< that it holds, but that grew too old; it does not know their times

  [[nodiscard]] bool any() const { return sent != 0 || aged != 0; }
};

/// Starts a message of so many new records, and returns its format.
template <class Out>
Format put_list_head(Out& out, std::size_t added, bool any_leaving) {
  if (added == 1 && !any_leaving) return Format::record;
  out.put(std::uint64_t{2 * added + (any_leaving ? 1 : 0)});
  return Format::list;
}

/// A date is the ticks since the message before, and the format of the next one, or Format::nothing at the
/// end.
inline constexpr std::uint64_t formats_in_date = 4;

constexpr std::uint64_t date_of(std::int64_t ticks, Format next) {
  return formats_in_date * static_cast<std::uint64_t>(ticks) + static_cast<std::uint64_t>(next);
}

/// What a digest says of the part of a window in records that the coordinator knows only as a sum.
enum class Summed : std::uint8_t { none, unchanged, follows_from_drift };
inline constexpr std::uint64_t summed_cases = 3;

/// A digest gives the worth of what it stands for in these units.
inline constexpr std::uint64_t worth_unit = 16;

/// What both ends know of a catch-up, besides what it says of the window.
struct CatchUp {
  std::uint32_t node = 0;
  std::uint64_t bytes = 0;
  std::uint64_t worth = 0;  ///< at most what the withheld messages would have cost
  bool on_time = false;     ///< whether the newest of them is of this tick
};

/// What the coordinator of `auto` learns in one round.
struct Tidings {
  /// The messages that came as under `forward`.
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  std::uint64_t headers = 0;  ///< those of them that have one of their own

  std::vector<CatchUp> catch_ups;
  /// Of each view, during a spell: the drifts of the nodes that caught up or forward.
  std::vector<std::optional<Tally>> news;

  void add_forwarded(std::uint64_t size, bool shares_site) {
    ++messages;
    bytes += size;
    headers += shares_site ? 0 : 1;
  }

  void add_news(std::size_t view, const Tally& change, int sign) {
    if (!news[view]) news[view].emplace();
    news[view]->add(change, sign);
  }

  void clear() {
    messages = bytes = headers = 0;
    catch_ups.clear();
    for (std::optional<Tally>& change : news) change.reset();
  }
};

}  // namespace cbmon::numeric
