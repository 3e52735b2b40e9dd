#pragma once

#include <set>
#include <vector>

#include "host/pairs/alerts.hpp"
#include "host/pairs/codec.hpp"

namespace cbmon {

/// The coordinator's half of the convex-bound protocols for one view of keyword pairs. See
/// SyncCoordinator.
class PairJudge {
 public:
  using Codec = PairCodec;
  using Drift = PairDrift;
  using DriftSum = PairTable;
  using Totals = PairFacts;
  using Reference = PairReference;

  PairJudge(Run& run, const PairPlan& plan);

  [[nodiscard]] std::size_t conditions() const { return view_.conditions.size(); }
  void append_due(const Tick& tick, std::vector<std::uint32_t>& conditions) const;
  [[nodiscard]] Time next_event() const { return alerts_.next_event(); }

  bool decide(std::uint32_t condition, const Tick& tick, std::uint32_t nodes, const PairFacts& facts,
              PairReference& reference);

  static void add(PairTable& sum, const PairDrift& drift) {
    sum = {sum.records + drift.records, sum.a + drift.a, sum.b + drift.b, sum.both + drift.both};
  }
  bool share_out(std::uint32_t condition, const PairTable& sum, std::size_t count,
                 std::vector<PairDrift>& shares) const;

 private:
  const PairView& view_;
  PairAlerts alerts_;
  std::set<std::uint32_t> polled_;  ///< conditions with Stance::polled
  std::vector<PairZone> zones_;     ///< as the nodes have them; only for balancing
};

}  // namespace cbmon
