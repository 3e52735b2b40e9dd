#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "host/protocol/group.hpp"
#include "host/protocol/sync_coordinator.hpp"
#include "host/protocol/sync_wire.hpp"

namespace cbmon {

/// A convex-bound protocol for any function. It carries the messages between a SyncCoordinator and the
/// nodes: joined as structs, for which it charges, and apart through a SyncWire.
///
/// `Nodes` is the nodes' knowledge of a function, over a bank:
///   apply(tick)                        moves the windows, and returns the number of updates
///   check(violations)                  runs the local tests, and returns their number
///   read_drifts(cells, drifts), write_drifts(cells, drifts)
///   poll(conditions, totals, traffic)  answers, and charges for each node's answer
///   install(conditions, references, nodes)  builds the zones for so many nodes, and zeroes the drifts
///   next_event()
template <class Nodes, class Judge>
class SyncGroup : public Group {
 public:
  /// Nodes and Judge are both made from `run` and `plan`, and the Judge's Codec from `plan`.
  template <class Plan>
  SyncGroup(Run& run, const Plan& plan) : run_(run), wire_(run, plan) {
    if (run.has_nodes()) nodes_.emplace(run, plan);
    if (!run.has_coordinator()) return;
    judge_.emplace(run, plan);
    coordinator_.emplace(*judge_, wire_.balancing(), run.work);
  }

  void observe(const Tick& tick) override {
    run_.work.updates += nodes_->apply(tick);
    run_.clock.lap(run_.work.apply_seconds);
    if (tick.at < run_.warm_up_until) return;

    reports_.violations.clear();
    if (tick.nodes == greeted_) test_nodes();
    // A new node only says hello, since every condition is then synced anyway.
    for (; greeted_ < tick.nodes; ++greeted_) run_.traffic.add_section(greeted_, 0);
    run_.clock.lap(run_.work.check_seconds);

    if (reports_.violations.empty()) return;
    if (wire_.balancing()) nodes_->read_drifts(reports_.violations, reports_.drifts);
    if (joined()) wire_.send_violations(meter(), reports_);
    run_.clock.lap(run_.work.transfer_seconds);
  }

  bool coordinate(const Tick& tick) override { return has_reports(tick) && step(tick, {}); }

  void answer() override {
    if (!joined()) wire_.complete(orders_);
    if (!orders_.gather.empty()) {
      nodes_->read_drifts(orders_.gather, reports_.drifts);
      if (joined()) wire_.send_drifts(meter(), orders_, reports_);
    }
    if (!orders_.poll.empty()) nodes_->poll(orders_.poll, reports_.totals, run_.traffic);
    if (orders_.ask()) return;
    if (!orders_.balanced.empty()) nodes_->write_drifts(orders_.balanced, orders_.drifts);
    if (!orders_.synced.empty()) nodes_->install(orders_.synced, orders_.references, orders_.nodes);
    orders_.clear();
  }

  [[nodiscard]] Time next_event() const override {
    return std::min(nodes_ ? nodes_->next_event() : never, judge_ ? judge_->next_event() : never);
  }

  void write(Outbox& out) override {
    if (nodes_) {
      wire_.send_violations(Post(out), reports_);
      wire_.send_drifts(Post(out), orders_, reports_);
      wire_.write_totals(out, orders_, reports_);
      reports_.violations.clear();
      orders_.clear();
    } else if (std::exchange(unsent_, false)) {
      wire_.send_orders(Post(out), orders_);
      wire_.await(orders_, reports_);
    }
  }

  void read(MessageSection& section) override {
    if (nodes_) return wire_.read_order(section, orders_);
    expect(run_.answering == orders_.ask(), "a report out of turn");
    wire_.read_report(section, orders_, reports_);
  }

  [[nodiscard]] bool awaits_answers() const override { return orders_.ask(); }

 protected:
  virtual void test_nodes() { run_.work.checks += nodes_->check(reports_.violations); }

  [[nodiscard]] std::uint32_t conditions() const { return wire_.conditions(); }
  [[nodiscard]] bool joined() const { return run_.role == Role::joined; }
  [[nodiscard]] Post meter() { return {run_.traffic, greeted_, lists_}; }

  /// Whether the coordinator has a tick's first reports to read, or answers.
  [[nodiscard]] bool has_reports(const Tick& tick) const {
    return run_.answering ? awaits_answers() : tick.at >= run_.warm_up_until;
  }

  /// Returns whether it sent anything. `exhausted` are conditions that are known to need a sync.
  bool step(const Tick& tick, std::span<const std::uint32_t> exhausted) {
    if (!joined()) wire_.complete(reports_);
    coordinator_->step(tick, reports_, exhausted, orders_);
    unsent_ = true;
    if (orders_.empty()) return false;
    if (joined()) wire_.send_orders(meter(), orders_);
    return true;
  }

  Run& run_;
  std::optional<Nodes> nodes_;
  std::uint32_t greeted_ = 0;  ///< the nodes at hand that have said hello
  std::optional<Judge> judge_;
  std::optional<SyncCoordinator<Judge>> coordinator_;
  Orders<Judge> orders_;

 private:
  Reports<Judge> reports_;
  SyncWire<Judge> wire_;
  CellLists lists_;
  bool unsent_ = false;  ///< whether a coordinator that is apart has taken a step since it last wrote
};

}  // namespace cbmon
