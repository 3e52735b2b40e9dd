#pragma once

#include <cstdint>
#include <vector>

namespace cbmon {

/// Where the nodes are. A site numbers its own from 0, and has at least one even before its first record.
/// The coordinator numbers all of them in the order in which it hears of them.
class SiteMap {
 public:
  struct Place {
    std::uint32_t site = 0;
    std::uint32_t local = 0;
  };

  explicit SiteMap(std::uint32_t sites = 1) : nodes_at_(sites) {
    for (std::uint32_t site = 0; site < sites; ++site) grow(site, 1);
  }

  /// Adds nodes until the site has so many.
  void grow(std::uint32_t site, std::uint32_t nodes) {
    for (auto local = static_cast<std::uint32_t>(nodes_at_[site].size()); local < nodes; ++local) {
      nodes_at_[site].push_back(this->nodes());
      places_.push_back({site, local});
    }
  }

  [[nodiscard]] std::uint32_t sites() const { return static_cast<std::uint32_t>(nodes_at_.size()); }
  [[nodiscard]] std::uint32_t nodes() const { return static_cast<std::uint32_t>(places_.size()); }
  /// Indexed by the site's own numbers, and ascending.
  [[nodiscard]] const std::vector<std::uint32_t>& nodes_at(std::uint32_t site) const {
    return nodes_at_[site];
  }
  [[nodiscard]] Place place_of(std::uint32_t node) const { return places_[node]; }

 private:
  std::vector<std::vector<std::uint32_t>> nodes_at_;
  std::vector<Place> places_;
};

}  // namespace cbmon
