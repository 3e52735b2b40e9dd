#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/protocol/balancer.hpp"
#include "host/protocol/protocol.hpp"
#include "host/protocol/sync_messages.hpp"
#include "host/window/tick.hpp"

namespace cbmon {

/// The coordinator of `cb` and `cb-lazy`, for any function: a state machine from reports to orders.
/// It resolves all of a tick's violations together, in a few rounds.
///
/// A Judge is the coordinator's knowledge of a function. Besides the types of the messages it has:
///   conditions()                          how many
///   append_due(tick, conditions)          those that must be decided even without a violation
///   decide(condition, tick, nodes, totals, reference)  decides it, and says whether its result changed
///   DriftSum, add(sum, drift)
///   share_out(condition, sum, count, shares)  whether `count` safe drifts have this sum; if so, makes them
template <class Judge>
class SyncCoordinator {
 public:
  SyncCoordinator(Judge& judge, bool balancing, Work& work)
      : judge_(judge), work_(work), cause_(judge.conditions(), Cause::none) {
    if (balancing) balancer_.emplace(judge.conditions());
  }

  /// Those of the last tick.
  [[nodiscard]] std::uint32_t nodes() const { return nodes_; }

  /// Takes a tick's first reports, or the answers to its last orders. It is done with the tick once it
  /// has given orders that ask for nothing. `exhausted` are synced as if they had been violated.
  void step(const Tick& tick, const Reports<Judge>& reports, std::span<const std::uint32_t> exhausted,
            Orders<Judge>& orders) {
    const bool gathered = !orders.gather.empty();
    const bool polled = !orders.poll.empty();
    orders.clear();
    if (polled) return conclude(tick, reports, orders);

    if (gathered) {
      balancer_->absorb(reports.drifts);
    } else {
      begin(tick, reports);
      for (const std::uint32_t condition : exhausted) want(condition, Cause::violation);
    }
    if (balancer_) {
      balancer_->step(judge_, nodes_, orders.gather,
                      [&](std::uint32_t condition) { want(condition, Cause::violation); });
      if (!orders.gather.empty()) return;
    }
    // Syncs wait for the balancing to end, so that all nodes are polled at most once a tick.
    if (wanted_.empty()) return conclude(tick, reports, orders);
    std::sort(wanted_.begin(), wanted_.end());
    orders.poll = wanted_;
  }

 private:
  enum class Cause : std::uint8_t { none, schedule, violation };

  void want(std::uint32_t condition, Cause cause) {
    if (cause_[condition] != Cause::none) return;
    cause_[condition] = cause;
    wanted_.push_back(condition);
  }

  void begin(const Tick& tick, const Reports<Judge>& reports) {
    if (tick.nodes != nodes_) {
      // The slack is shared among all nodes, so a newcomer needs every zone made again.
      nodes_ = tick.nodes;
      for (std::uint32_t condition = 0; condition < cause_.size(); ++condition)
        want(condition, Cause::schedule);
    }
    due_.clear();
    judge_.append_due(tick, due_);
    for (const std::uint32_t condition : due_) want(condition, Cause::schedule);

    work_.violations += reports.violations.size();
    if (reports.violations.empty()) return;
    if (balancer_) {
      balancer_->begin(reports, [&](std::uint32_t condition) { return cause_[condition] != Cause::none; });
    } else {
      for (const Cell& cell : reports.violations) want(cell.condition, Cause::violation);
    }
  }

  void conclude(const Tick& tick, const Reports<Judge>& reports, Orders<Judge>& orders) {
    orders.references.resize(wanted_.size());
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      const std::uint32_t condition = wanted_[i];
      const bool changed = judge_.decide(condition, tick, nodes_, reports.totals[i], orders.references[i]);
      if (!changed && cause_[condition] == Cause::violation) ++work_.false_alarms;
      cause_[condition] = Cause::none;
    }
    work_.syncs += wanted_.size();
    orders.synced.swap(wanted_);
    orders.nodes = nodes_;
    if (balancer_) work_.false_alarms += balancer_->finish(orders);
  }

  Judge& judge_;
  Work& work_;
  std::optional<Balancer<Judge>> balancer_;
  std::uint32_t nodes_ = 0;
  std::vector<Cause> cause_;
  std::vector<std::uint32_t> wanted_;
  std::vector<std::uint32_t> due_;
};

}  // namespace cbmon
