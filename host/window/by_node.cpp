#include "host/window/by_node.hpp"

#include <numeric>

namespace cbmon {

void ByNode::group(std::uint32_t nodes, const Records& added, const Records& expired) {
  constexpr std::uint32_t no_slot = UINT32_MAX;
  for (const std::uint32_t node : nodes_) slot_of_[node] = no_slot;
  slot_of_.resize(nodes, no_slot);
  nodes_.clear();

  // A counting sort. While the records are placed, start_[part + 1] is the next free place of a part.
  start_.assign(2, 0);
  const auto count = [&](const Records& records, std::uint32_t side) {
    for (const std::uint32_t node : records.node) {
      if (slot_of_[node] == no_slot) {
        slot_of_[node] = static_cast<std::uint32_t>(nodes_.size());
        nodes_.push_back(node);
        start_.push_back(0);
        start_.push_back(0);
      }
      ++start_[2 * slot_of_[node] + side + 2];
    }
  };
  count(added, 0);
  count(expired, 1);
  std::partial_sum(start_.begin(), start_.end(), start_.begin());

  order_.resize(added.size() + expired.size());
  const auto place = [&](const Records& records, std::uint32_t side) {
    for (std::uint32_t record = 0; record < records.size(); ++record) {
      order_[start_[2 * slot_of_[records.node[record]] + side + 1]++] = record;
    }
  };
  place(added, 0);
  place(expired, 1);
}

}  // namespace cbmon
