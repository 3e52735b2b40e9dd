#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/numeric/forward_group.hpp"
#include "host/numeric/outlook.hpp"
#include "host/numeric/quiet_nodes.hpp"

namespace cbmon::numeric {

/// `auto` for one feed: `forward`, with spells of silence while all its conditions are clear of their levels.
///
/// A spell starts with a Charter for each view. The coordinator adds the catch-ups of QuietNodes to the rest
/// that it keeps, and once that leaves a zone, it calls on all to resume forwarding. Conditions are decided
/// only while all nodes forward, and the Budget always holds the price of getting back there.
class AutoGroup final : public ForwardGroup {
 public:
  AutoGroup(Run& run, std::shared_ptr<const Feed> feed);

  void observe(const Tick& tick) override;
  bool coordinate(const Tick& tick) override;
  void answer() override;

 private:
  enum class Phase : std::uint8_t { forwarding, chartering, silent, resuming };

  void decide_and_review(const Tick& tick);
  [[nodiscard]] bool worth_a_spell(std::uint32_t nodes) const;
  [[nodiscard]] bool start_spell(std::uint32_t nodes);
  [[nodiscard]] bool spell_can_last(const Tick& tick);
  void end_spell();
  void wait_after(bool success);

  Budget budget_;
  QuietNodes nodes_;
  Phase phase_ = Phase::forwarding;
  Charters charters_;
  std::vector<Tally> news_;  // of each view, since its charter

  std::vector<Outlook> outlooks_;
  std::uint64_t ticks_ = 0;          // at which it heard of anything
  double tick_bytes_ = 0;            // that forwarding costs, as a moving average
  std::uint64_t charter_bytes_ = 0;  // of the last ones drawn up
  std::uint64_t next_attempt_ = 0;   // the tick before which no spell starts
  std::uint64_t patience_ = 1;       // the ticks to wait after the next failure
  double savings_before_spell_ = 0;
};

}  // namespace cbmon::numeric
