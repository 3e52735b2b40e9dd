#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "host/protocol/group.hpp"
#include "host/protocol/sync_coordinator.hpp"
#include "host/wire/cell_lists.hpp"
#include "host/wire/encoding.hpp"

namespace cbmon {

/// A convex-bound protocol for any function. It carries the messages between a SyncCoordinator and the
/// nodes, and charges for them.
///
/// Sites are the nodes' knowledge of a function, over a bank:
///   apply(tick)                        moves the windows, and returns the number of updates
///   check(violations)                  runs the local tests, and returns their number
///   read_drifts(cells, drifts), write_drifts(cells, drifts), drift_bytes(drift)
///   poll(conditions, totals, traffic)  answers, and charges for the answers
///   reference_bytes(references)        the size of the answer to the last poll
///   install(conditions, references)    builds the zones, and zeroes the drifts
///   next_event()
template <class Sites, class Judge>
class SyncGroup : public Group {
 public:
  /// Sites and Judge are both made from `run` and `plan`.
  template <class Plan>
  SyncGroup(Run& run, const Plan& plan)
      : run_(run),
        sites_(run, plan),
        judge_(run, plan),
        coordinator_(judge_, run.protocol == Protocol::cb_lazy, run.work) {}

  void observe(const Tick& tick) override {
    run_.work.updates += sites_.apply(tick);
    run_.clock.lap(run_.work.apply_seconds);
    if (tick.at < run_.warm_up_until) return;

    reports_.violations.clear();
    if (tick.nodes == reports_.nodes) test_nodes();
    // A new node only says hello, since every condition is then synced anyway.
    for (; reports_.nodes < tick.nodes; ++reports_.nodes) run_.traffic.add_section(reports_.nodes, 0);
    run_.clock.lap(run_.work.check_seconds);

    if (!reports_.violations.empty()) report_violations();
    waiting_ = true;
  }

  bool coordinate(const Tick& tick) override {
    if (!waiting_) return false;
    coordinator_.step(tick, reports_, exhausted_, orders_);
    exhausted_.clear();
    waiting_ = !orders_.gather.empty() || !orders_.poll.empty();
    if (orders_.empty()) return false;
    charge_orders();
    return true;
  }

  void answer() override {
    if (!orders_.gather.empty()) answer_gather();
    if (!orders_.poll.empty()) sites_.poll(orders_.poll, reports_.totals, run_.traffic);
    if (waiting_) return;
    if (!orders_.balanced.empty()) sites_.write_drifts(orders_.balanced, orders_.drifts);
    if (!orders_.synced.empty()) sites_.install(orders_.synced, orders_.references);
    orders_.clear();
  }

  [[nodiscard]] Time next_event() const override {
    return std::min(sites_.next_event(), judge_.next_event());
  }

 protected:
  virtual void test_nodes() { run_.work.checks += sites_.check(reports_.violations); }

  Run& run_;
  Sites sites_;
  Judge judge_;
  SyncCoordinator<Judge> coordinator_;
  Reports<Judge> reports_;
  Orders<Judge> orders_;
  CellLists lists_;
  bool waiting_ = false;                  ///< whether the coordinator has reports to read
  std::vector<std::uint32_t> exhausted_;  ///< conditions that the coordinator knows to need a sync

 private:
  void report_violations() {
    const bool with_drifts = coordinator_.balancing();
    if (with_drifts) sites_.read_drifts(reports_.violations, reports_.drifts);
    lists_.charge(run_.traffic, reports_.nodes, reports_.violations,
                  [&](std::size_t i) { return with_drifts ? sites_.drift_bytes(reports_.drifts[i]) : 0; });
    run_.clock.lap(run_.work.transfer_seconds);
  }

  /// The answers come in the order of the request, so they name no conditions.
  void answer_gather() {
    sites_.read_drifts(orders_.gather, reports_.drifts);
    lists_.charge_answers(run_.traffic, reports_.nodes, orders_.gather,
                          [&](std::size_t i) { return sites_.drift_bytes(reports_.drifts[i]); });
  }

  void charge_orders() {
    lists_.charge(run_.traffic, reports_.nodes, orders_.gather, [](std::size_t) { return 0U; });
    lists_.charge(run_.traffic, reports_.nodes, orders_.balanced,
                  [&](std::size_t i) { return sites_.drift_bytes(orders_.drifts[i]); });
    if (!orders_.poll.empty()) {
      ByteCounter size;
      put_ids(size, orders_.poll);
      run_.traffic.add_section_for_all(size.bytes);
    }
    if (!orders_.synced.empty()) {
      run_.traffic.add_section_for_all(varint_size(reports_.nodes) +
                                       sites_.reference_bytes(orders_.references));
    }
  }
};

}  // namespace cbmon
