#pragma once

#include <cstdint>

#include "host/numeric/feed.hpp"
#include "host/numeric/messages.hpp"
#include "host/protocol/group.hpp"

namespace cbmon::numeric {

/// What the sections of one feed cost. Both halves of `auto` go by it, and so agree on who holds a share.
class Tariff {
 public:
  /// `run` must outlive it.
  Tariff(const Run& run, const Feed& feed)
      : run_(&run),
        part_(static_cast<double>(feed.ensemble().rules().size()) /
              static_cast<double>(run.own_rules.size())) {}

  /// What a message with a section of `bytes` to or from each of `peers` costs.
  [[nodiscard]] static double price(std::uint64_t bytes, std::uint32_t peers) {
    return static_cast<double>((header_bytes + section_tag_bytes + bytes) * peers);
  }

  /// The feed has this part of the run's rules, and gets that part of what they have in common.
  [[nodiscard]] double part() const { return part_; }

  /// Whether the node's sections travel in one message with those of other nodes.
  [[nodiscard]] bool shares_site(std::uint32_t node) const {
    return run_->role != Role::joined && run_->sites.nodes_at(run_->sites.place_of(node).site).size() > 1;
  }
  /// How many messages reach all of `nodes`.
  [[nodiscard]] std::uint32_t peers(std::uint32_t nodes) const {
    return run_->role == Role::joined ? nodes : run_->sites.sites();
  }

  /// What withholding a section spares besides its own bytes. That is a header only if nothing else shares
  /// it.
  [[nodiscard]] std::uint64_t overhead(std::uint32_t node) const {
    return section_tag_bytes + (part_ == 1 && !shares_site(node) ? header_bytes : 0);
  }

  /// What a catch-up saved, compared with `forward`. The header of a site's answer to a call is not in it.
  [[nodiscard]] double gain(const CatchUp& catch_up, bool called) const {
    const bool paid_for = called ? shares_site(catch_up.node) : catch_up.on_time;
    const std::uint64_t cost =
        catch_up.bytes + (paid_for ? overhead(catch_up.node) : section_tag_bytes + header_bytes);
    return static_cast<double>(catch_up.worth) - static_cast<double>(cost);
  }
  /// Whether the node gives up its share with it.
  [[nodiscard]] bool is_last(const CatchUp& catch_up, bool called) const {
    return called || gain(catch_up, called) < 0;
  }

 private:
  const Run* run_;
  double part_;
};

}  // namespace cbmon::numeric
