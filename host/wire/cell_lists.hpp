#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/wire/traffic.hpp"
#include "kernels/cell.hpp"
#include "kernels/varint.hpp"

namespace cbmon {

/// Charges for sections that list some conditions to or from each node: the gaps between them, counted
/// from 1, each followed by its payload, and a closing 0.
class CellLists {
 public:
  /// Each node's cells must ascend by condition. `payload(i)` is the size of what follows cell i.
  template <class Payload>
  void charge(Traffic& traffic, std::uint32_t nodes, std::span<const Cell> cells, Payload payload) {
    walk(traffic, nodes, cells, 1,
         [&](std::size_t i, std::uint32_t gap) { return varint_size(gap) + payload(i); });
  }

  /// The answers to such a list are its payloads alone, in its order.
  template <class Payload>
  void charge_answers(Traffic& traffic, std::uint32_t nodes, std::span<const Cell> cells, Payload payload) {
    walk(traffic, nodes, cells, 0, [&](std::size_t i, std::uint32_t /*gap*/) { return payload(i); });
  }

 private:
  template <class Size>
  void walk(Traffic& traffic, std::uint32_t nodes, std::span<const Cell> cells, std::uint32_t closing,
            Size size) {
    last_.resize(nodes);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto [condition, node] = cells[i];
      if (last_[node] == 0) traffic.add_section(node, closing);
      traffic.add(node, size(i, condition + 1 - last_[node]));
      last_[node] = condition + 1;
    }
    for (const Cell& cell : cells) last_[cell.node] = 0;
  }

  std::vector<std::uint32_t> last_;
};

}  // namespace cbmon
