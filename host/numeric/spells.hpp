#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/numeric/budget.hpp"
#include "host/numeric/charter.hpp"
#include "host/numeric/decider.hpp"
#include "host/numeric/holders.hpp"
#include "host/numeric/outlook.hpp"

namespace cbmon::numeric {

/// The coordinator's half of `auto` for one feed, which starts and ends its spells of silence.
///
/// A spell starts with a Charter for each view. The coordinator adds the catch-ups of QuietNodes to the rest
/// that it keeps, and once that leaves a zone, it calls on all to resume forwarding. Conditions are decided
/// only while all nodes forward, and the Budget always holds the price of getting back there.
class Spells {
 public:
  /// All must outlive this object.
  Spells(Run& run, const Feed& feed, Decider& decider);

  /// Takes a tick's first round, or the answers to a call to resume, and may give an order.
  std::optional<SpellOrder> step(const Tick& tick, const Tidings& tidings);

  [[nodiscard]] const Charters& charters() const { return charters_; }
  [[nodiscard]] const Holders& holders() const { return holders_; }
  /// Whether it has called, and the holders have yet to answer.
  [[nodiscard]] bool calling() const { return phase_ == Phase::calling; }
  /// The sites that have holders, apart.
  [[nodiscard]] std::vector<std::uint32_t> holding_sites() const;

 private:
  enum class Phase : std::uint8_t { forwarding, silent, calling };

  void book(const Tick& tick, const Tidings& tidings);
  void decide(const Tick& tick);
  [[nodiscard]] bool worth_a_spell() const;
  [[nodiscard]] bool start_spell();
  [[nodiscard]] bool spell_can_last(const Tick& tick, const Tidings& tidings);
  void end_spell();
  void wait_after(bool success);

  Run& run_;
  const Feed& feed_;
  Decider& decider_;
  Tariff tariff_;
  Budget budget_;
  std::uint32_t nodes_ = 0;
  Holders holders_;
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
