#pragma once

// Panes as sections of messages. A Forwarder at a site has already encoded them.

#include <memory>
#include <optional>
#include <vector>

#include "host/pairs/expander.hpp"
#include "host/pairs/panes.hpp"
#include "host/pairs/plan.hpp"
#include "host/protocol/forward_mirror.hpp"
#include "host/wire/accumulator.hpp"
#include "host/wire/sections.hpp"

namespace cbmon {

/// Some records as a pane of a window in time, where their order does not matter: the keywords of those
/// that have any, a 0, and how many have none. A count of the bytes may stop once it reaches `enough`.
template <class Out>
void put_pane(Out& out, const Records& records, std::span<const std::uint32_t> chosen,
              std::uint64_t enough = UINT64_MAX) {
  std::uint32_t empty = 0;
  for (const std::uint32_t record : chosen) {
    if (out.size() >= enough) return;
    if (const auto words = records.words_of(record); words.empty()) {
      ++empty;
    } else {
      put_keywords(out, words);
    }
  }
  out.put(0U);
  out.put(empty);
}

/// Appends the records that have keywords, which must be below `keywords`, and returns how many have none.
std::uint32_t get_pane(ByteReader& in, std::uint32_t keywords, std::uint32_t node, Records& records);

void write_panes(const Panes& panes, Outbox& out);

/// Gives the coordinator the panes that a Forwarder made.
class PaneReader {
 public:
  using Keywords = std::vector<std::uint32_t>;

  explicit PaneReader(const PairFeed& feed);

  /// Reads a section whose kind is a PaneForm.
  void read(MessageSection& section);
  /// Those read since the last call, or null.
  [[nodiscard]] std::shared_ptr<const Panes> take();

  /// Only with a window in records: reads panes that were held back, up to `put_end_of_listings`.
  /// Those and the others that were held changed the number of the node's records by `change`.
  void read_late_listings(ByteReader& in, std::uint32_t node, std::int64_t change);

 private:
  void read_sum(ByteReader& in, std::uint32_t node);
  void read_records(ByteReader& in, std::uint32_t node);
  [[nodiscard]] Keywords get_record(ByteReader& in) const;

  const PairIndex& index_;
  std::optional<ForwardMirror<Keywords>> mirror_;  ///< with a window in records
  Expander expander_;
  Accumulator accumulator_;
  Records listed_;
  std::vector<std::uint32_t> places_;  ///< of all of `listed_`
  Recycler<Panes> batches_;
  std::shared_ptr<Panes> panes_;
};

/// What closes a series of held-back panes of listed records, each of which had new ones. It says whether a
/// sum came before them, so that the coordinator can expire no older record by itself.
template <class Out>
void put_end_of_listings(Out& out, bool after_sum) {
  out.put(after_sum ? 1U : 0U);
}

}  // namespace cbmon
