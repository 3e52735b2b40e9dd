#include "host/protocol/forward_memory.hpp"

#include <algorithm>

namespace cbmon {

void ForwardMemory::sent(std::uint32_t node, std::size_t added, std::size_t left, bool as_sum) {
  if (node >= held_.size()) held_.resize(node + 1);
  Held& held = held_[node];
  held.records = held.records + added - left;
  held.unknown = as_sum ? held.records : held.unknown - std::min(held.unknown, left);
}

}  // namespace cbmon
