#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/pairs/plan.hpp"
#include "host/pairs/polled_counters.hpp"
#include "host/pairs/verdict.hpp"
#include "host/pairs/zones.hpp"
#include "host/protocol/group.hpp"
#include "host/window/window.hpp"
#include "kernels/pairs/bank.hpp"

namespace cbmon {

/// One view, with the feed that keeps it alive.
struct PairPlan {
  std::shared_ptr<const PairFeed> feed;
  const PairView* view = nullptr;
};

/// The nodes' half of the convex-bound protocols for one view of keyword pairs. See SyncGroup.
class PairNodes {
 public:
  PairNodes(Run& run, const PairPlan& plan);

  std::uint64_t apply(const Tick& tick);
  [[nodiscard]] std::span<const std::uint32_t> changed_nodes() const { return now_.bank->changed_nodes(); }
  std::uint64_t check(std::vector<Cell>& violations) { return now_.bank->check(violations); }

  void read_drifts(std::span<const Cell> cells, std::vector<PairDrift>& drifts) const;
  void write_drifts(std::span<const Cell> cells, std::span<const PairDrift> drifts) const {
    now_.bank->write_drifts(cells, drifts);
  }

  /// A node answers with its PolledCounters.
  void poll(std::span<const std::uint32_t> conditions, std::vector<PairFacts>& facts, Traffic& traffic);
  void install(std::span<const std::uint32_t> conditions, std::span<const PairReference> references,
               std::uint32_t nodes);

  [[nodiscard]] Time next_event() const;

 protected:
  /// Those of the last `install`.
  [[nodiscard]] const std::vector<PairZone>& last_zones() const { return zones_; }

 private:
  /// The nodes' counts over one period.
  struct Period {
    Window window;
    std::unique_ptr<PairBank> bank;
    CounterSums sums;

    std::uint64_t advance(const Tick& tick, const std::shared_ptr<const Records>& records);
  };

  PairPlan plan_;
  Selection selection_;
  Period now_;
  std::optional<Period> before_;
  std::uint32_t nodes_ = 0;
  std::uint64_t records_ = 0;  ///< in the window, at all nodes

  PolledCounters polled_;
  std::vector<PairZone> zones_;
};

}  // namespace cbmon
