#include "host/replay/named_dealer.hpp"

#include <utility>

namespace cbmon {

NamedDealer::NamedDealer(std::uint32_t nodes, std::string prefix) : nodes_(nodes) {
  names_.spelling = [this, prefix = std::move(prefix)](std::uint32_t node) -> std::string_view {
    return name_ = prefix + std::to_string(node);
  };
}

Renaming& NamedDealer::deal(Records& records, std::uint64_t earlier, Renaming& own) {
  if (nodes_ == 0) return own;
  auto next = static_cast<std::uint32_t>(earlier % nodes_);
  for (std::uint32_t& node : records.node) {
    node = next;
    next = next + 1 == nodes_ ? 0 : next + 1;
  }
  return names_;
}

}  // namespace cbmon
