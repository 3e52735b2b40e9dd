#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/wire/encoding.hpp"
#include "host/wire/traffic.hpp"
#include "kernels/pairs/index.hpp"

namespace cbmon {

/// The two ways in which a pane travels, which are the kinds of its section.
enum class PaneForm : std::uint8_t { records, sum };

/// What some ascending counts add to the number of records.
inline std::int32_t change_of_records(std::span<const Count> counts) {
  return !counts.empty() && counts.front().counter == records_counter ? counts.front().change : 0;
}

/// One tick's forwarded counts. A pane is what one node's counters changed by: its new records or, with
/// a window in records, the net change.
struct Panes {
  std::vector<std::uint32_t> node;    ///< of each pane; no node has two
  std::vector<std::uint32_t> bytes;   ///< of each pane's section on the wire, tag not included
  std::vector<std::size_t> start{0};  ///< size() + 1 offsets into `counts`
  std::vector<Count> counts;          ///< ascending by counter within a pane

  /// Only with a window in records, of each pane: how many new records its section lists, or `summed`.
  std::vector<std::uint32_t> listed;
  static constexpr std::uint32_t summed = UINT32_MAX;

  struct Encoded {
    PaneForm form = PaneForm::records;
    Payload payload;
  };
  std::vector<Encoded> encoded;  ///< of each pane, only at a site

  [[nodiscard]] std::size_t size() const { return node.size(); }
  [[nodiscard]] std::span<const Count> counts_of(std::size_t pane) const {
    return {counts.data() + start[pane], counts.data() + start[pane + 1]};
  }

  void charge(Traffic& traffic) const {
    for (std::size_t pane = 0; pane < size(); ++pane) traffic.add_section(node[pane], bytes[pane]);
  }

  void append(const Panes& other, std::size_t pane) {
    node.push_back(other.node[pane]);
    bytes.push_back(other.bytes[pane]);
    if (!other.listed.empty()) listed.push_back(other.listed[pane]);
    if (!other.encoded.empty()) encoded.push_back(other.encoded[pane]);
    counts.insert(counts.end(), other.counts_of(pane).begin(), other.counts_of(pane).end());
    start.push_back(counts.size());
  }

  void clear() {
    listed.clear();
    encoded.clear();
    node.clear();
    bytes.clear();
    start.resize(1);
    counts.clear();
  }
};

}  // namespace cbmon
