#pragma once

#include <cstdint>
#include <vector>

#include "host/auto_pairs/counter_row.hpp"
#include "host/auto_pairs/terms.hpp"
#include "host/pairs/panes.hpp"

namespace cbmon::auto_pairs {

/// The counts that a node takes with it when it begins to withhold.
///
/// With windows in time there are none: what it has forwarded stays with the coordinator and expires
/// there. With a window in records only the node knows what leaves, so it takes its whole window, and
/// both ends keep a sum of its panes for that moment.
class WindowRows {
 public:
  explicit WindowRows(const Terms& terms) : terms_(terms) {}

  void add(const Panes& panes) {
    if (!terms_.in_records) return;
    for (std::size_t pane = 0; pane < panes.size(); ++pane) add(panes.node[pane], panes.counts_of(pane));
  }

  void add(std::uint32_t node, std::span<const Count> counts) {
    if (node >= terms_.node_limit) return;
    if (node >= rows_.size()) rows_.resize(node + 1, CounterRow(terms_.feed.index.counters()));
    rows_[node].add(counts);
  }

  [[nodiscard]] std::vector<Count> of(std::uint32_t node) const {
    return node < rows_.size() ? rows_[node].nonzero() : std::vector<Count>();
  }

 private:
  const Terms& terms_;
  std::vector<CounterRow> rows_;
};

}  // namespace cbmon::auto_pairs
