#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/numeric/sync.hpp"

namespace cbmon::numeric {

/// The nodes of `cb-paper`, `gm` and `rlv`: those of `cb`, with another local test. A function that has no
/// such test keeps its zone.
class RivalNodes : public Nodes {
 public:
  RivalNodes(Run& run, const Plan& plan);

  std::uint64_t check(std::vector<Cell>& violations);
  void install(std::span<const std::uint32_t> conditions, const Charters& charters, std::uint32_t nodes);

 private:
  struct Test {
    Goal goal;
    std::vector<double> reference;  // in the function's coordinates
  };

  void take_coordinates(std::uint32_t condition, std::span<const Rounded> point);
  [[nodiscard]] bool passes(std::uint32_t condition, const Test& test) const;

  Rival rival_;
  std::vector<std::optional<Test>> tests_;
  std::vector<Rounded> points_;
  std::vector<double> point_;
};

}  // namespace cbmon::numeric
