#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/engine/engine.hpp"
#include "host/wire/bytes.hpp"

namespace cbmon {

/// The conditions that are not idle, as one coordinator hands them to the next.
struct SavedAlerts {
  ConditionStates states;
  /// Under `all_pairs()`: the words that `states` name by the ids after those of Schema::keywords.
  std::vector<std::string> words;
};

/// The coordinator of a fixed set of sites, without their nodes. It does no I/O, and the same calls give the
/// same bytes and alerts. The halves are made together, and take each tick in lockstep:
///
///     messages[s] = sites[s].observe(at, records of s)     for every site
///     do
///       round = coordinator.step(at, messages)
///       messages[s] = sites[s].answer(round.orders[s])     empty, with no call, if the orders are empty
///     until round.decided
///
/// A site may leave out a tick, other than the first, in which it has no record and which comes before its
/// `next_event()`: its report is empty. It must still `observe` that tick before it takes any orders of it.
/// The coordinator may leave out a tick that all sites do, before its own `next_event()`.
class CoordinatorHalf {
 public:
  struct Round {
    std::vector<Payload> orders;  ///< for each site
    /// Whether the tick's alerts are out. These orders then have no answer. They may wait until just before
    /// the next `observe`, and a site's `next_event()` from before them still holds.
    bool decided = false;
  };

  /// `rules` must outlive it. `sites` are their names, for errors. `origin` is where the period of the very
  /// first tick began. Given `saved`, it only replays, with no alerts, until `resume`.
  /// Throws UsageError if the rules or the protocol cannot run apart.
  CoordinatorHalf(const RuleSet& rules, const EngineOptions& options, Time origin,
                  std::vector<std::string> sites, AlertHandler sink,
                  const std::optional<SavedAlerts>& saved = std::nullopt);
  ~CoordinatorHalf();
  CoordinatorHalf(const CoordinatorHalf&) = delete;
  CoordinatorHalf& operator=(const CoordinatorHalf&) = delete;

  /// Takes a message from each site. Throws MalformedMessage, or UsageError if two sites have a node of one
  /// name where that could change an alert. No alert of the tick is then out, and the half must not be used.
  [[nodiscard]] Round step(Time at, std::span<const Payload> messages);

  /// The earliest time at which a tick without records could change anything here.
  [[nodiscard]] Time next_event() const;

  /// Ends the replay, which has run until `last`.
  void resume(Time last);
  /// Between ticks. It takes time in proportion to the conditions that are not idle.
  [[nodiscard]] SavedAlerts states() const;

  /// Takes a site's latest SiteHalf::summary. Throws MalformedMessage, and then changes nothing.
  void take_summary(std::uint32_t site, ByteSpan summary);
  /// `bytes` are the real payloads and a header for each, and `node_bytes` has an entry for each site.
  /// Records, the nodes' work and the traffic of `forward` are as the summaries gave them.
  [[nodiscard]] EngineStats stats() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cbmon
