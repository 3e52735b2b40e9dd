#pragma once

#include <cstdint>
#include <vector>

#include "kernels/numeric/zone_view.hpp"

namespace cbmon {

/// The owner of what a ZoneView points to, on the host.
struct ZoneArrays {
  std::vector<ZoneEntry> entries;
  std::vector<ZoneRange> forms;
  std::vector<ZoneTerm> terms;
  std::vector<ZoneSum> sums;
  std::vector<ZonePiece> pieces;

  [[nodiscard]] ZoneView view() const {
    return {entries.data(), forms.data(),  terms.data(),
            sums.data(),    pieces.data(), static_cast<std::uint32_t>(pieces.size())};
  }
};

}  // namespace cbmon
