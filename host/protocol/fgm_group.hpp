#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "host/protocol/cell_sweep.hpp"
#include "host/protocol/sync_group.hpp"

namespace cbmon {

/// Functional Geometric Monitoring (Samoladas and Garofalakis), over the same safe functions as `cb`.
///
/// It is enough that the nodes' values of the safe function have a negative sum. In a subround the
/// coordinator splits that room into 2k steps. A node reports, one way, each step that its value climbs.
/// After more than k steps the coordinator probes the values, one small number a node, and starts another
/// subround, or syncs if less than a quarter of the first room is left.
///
/// Sites also need:
///   changed_nodes()        those that the last `apply` changed
///   values(cells, values)  upper bounds of the safe function; with no zone, 0 at rest and else infinite
template <class Sites, class Judge>
class FgmGroup final : public SyncGroup<Sites, Judge> {
  using Base = SyncGroup<Sites, Judge>;
  using Base::lists_;
  using Base::orders_;
  using Base::reports_;
  using Base::run_;
  using Base::sites_;

 public:
  template <class Plan>
  FgmGroup(Run& run, const Plan& plan) : Base(run, plan), rounds_(this->judge_.conditions()) {}

  bool coordinate(const Tick& tick) override {
    if (!steps_.empty() && read_steps()) return true;
    if (!probed_.empty()) read_probes();
    const bool spoke = Base::coordinate(tick);
    if (renewed_.empty() || this->waiting_) return spoke;
    ByteCounter size;  // the new steps go with the tick's last message
    put_ids(size, renewed_);
    for (const std::uint32_t condition : renewed_)
      size.put(static_cast<std::uint32_t>(rounds_[condition].step));
    run_.traffic.add_section_for_all(size.bytes);
    return true;
  }

  void answer() override {
    if (!probed_.empty()) return answer_probes();
    if (this->waiting_) return Base::answer();
    for (const std::uint32_t condition : renewed_) {
      for (std::int32_t& limit : rounds_[condition].limits) limit += rounds_[condition].step;
    }
    renewed_.clear();
    synced_ = orders_.synced;
    Base::answer();
    start_rounds();
  }

 private:
  /// Values travel rounded up to units of 1/64 of a node's room at the reference.
  static constexpr std::int32_t units_of_room = 64;
  static constexpr std::int32_t farthest = 1 << 28;

  struct Round {
    double unit = 0;  ///< known to all, as it follows from the reference; 0 where that has no room
    std::int32_t step = 0;
    std::int64_t climbed = 0;          ///< at the coordinator: the steps reported in this subround
    std::vector<std::int32_t> limits;  ///< at each node: the level at which it next reports

    [[nodiscard]] std::int32_t level(double value) const {
      if (unit == 0) return value <= 0 ? -farthest : farthest;
      const double units = std::ceil(value / unit);
      return units < farthest ? static_cast<std::int32_t>(std::max<double>(units, -farthest)) : farthest;
    }
  };

  void test_nodes() override {
    run_.work.checks += rounds_.size() * sites_.changed_nodes().size();
    sweep_.run(rounds_.size(), std::identity(), sites_.changed_nodes(), [&](std::span<const Cell> cells) {
      sites_.values(cells, values_);
      for (std::size_t i = 0; i < cells.size(); ++i) test(cells[i], values_[i]);
    });
    lists_.charge(run_.traffic, reports_.nodes, stepped_,
                  [&](std::size_t i) { return varint_size(steps_[i]); });
  }

  void test(Cell cell, double value) {
    Round& round = rounds_[cell.condition];
    std::int32_t& limit = round.limits[cell.node];
    if (round.unit != 0 && value < (limit - 1) * round.unit) return;
    const std::int32_t level = round.level(value);
    if (level < limit && level < farthest) return;
    // More than k steps end the subround, so a larger number need not be sent.
    const std::int64_t steps = level < farthest ? (level - limit) / round.step + 1 : farthest;
    stepped_.push_back(cell);
    steps_.push_back(static_cast<std::uint32_t>(std::min<std::int64_t>(steps, reports_.nodes + 1)));
    if (steps <= reports_.nodes) limit += static_cast<std::int32_t>(steps * round.step);
  }

  /// Returns whether it sent a probe.
  bool read_steps() {
    run_.work.violations += steps_.size();
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      Round& round = rounds_[stepped_[i].condition];
      const bool was_open = round.climbed <= reports_.nodes;
      round.climbed += steps_[i];
      if (!was_open || round.climbed <= reports_.nodes) continue;
      (round.unit == 0 ? this->exhausted_ : probed_).push_back(stepped_[i].condition);
    }
    stepped_.clear();
    steps_.clear();
    if (probed_.empty()) return false;
    ByteCounter size;
    put_ids(size, probed_);
    run_.traffic.add_section_for_all(size.bytes);
    return true;
  }

  /// A node keeps the level that it sent as its limit, until it hears the next step.
  void answer_probes() {
    run_.traffic.add_section_for_all(0);
    sums_.clear();
    const auto probed = [&](std::size_t i) { return probed_[i]; };
    sweep_.run(probed_.size(), probed, all_nodes_, [&](std::span<const Cell> cells) {
      sites_.values(cells, values_);
      for (std::size_t i = 0; i < cells.size(); ++i) {
        Round& round = rounds_[cells[i].condition];
        const std::int32_t level = round.limits[cells[i].node] = round.level(values_[i]);
        run_.traffic.add(cells[i].node, varint_size(zigzag(level)));
        if (cells[i].node == 0) sums_.push_back(0);
        sums_.back() += level < farthest ? level : std::int64_t{farthest} * reports_.nodes;
      }
    });
  }

  void read_probes() {
    for (std::size_t i = 0; i < probed_.size(); ++i) {
      const std::int64_t room = -sums_[i] / reports_.nodes;
      if (room < units_of_room / 4) {
        this->exhausted_.push_back(probed_[i]);
        continue;
      }
      rounds_[probed_[i]].step = static_cast<std::int32_t>(room / 2);
      rounds_[probed_[i]].climbed = 0;
      renewed_.push_back(probed_[i]);
      ++run_.work.false_alarms;
    }
    probed_.clear();
  }

  void start_rounds() {
    if (synced_.empty()) return;
    all_nodes_.resize(reports_.nodes);
    std::iota(all_nodes_.begin(), all_nodes_.end(), 0U);
    const auto synced = [&](std::size_t i) { return synced_[i]; };
    sweep_.run(synced_.size(), synced, std::span(all_nodes_).first(1), [&](std::span<const Cell> cells) {
      sites_.values(cells, values_);  // with no drift, so that of the reference
      for (std::size_t i = 0; i < cells.size(); ++i) {
        Round& round = rounds_[cells[i].condition];
        round.unit = std::isnormal(values_[i]) && values_[i] < 0 ? -values_[i] / units_of_room : 0;
        round.step = units_of_room / 2;
        round.climbed = 0;
        round.limits.assign(reports_.nodes, round.step - units_of_room);
      }
    });
  }

  std::vector<Round> rounds_;

  // Messages.
  std::vector<Cell> stepped_;
  std::vector<std::uint32_t> steps_;
  std::vector<std::uint32_t> probed_;
  std::vector<std::int64_t> sums_;
  std::vector<std::uint32_t> renewed_;

  CellSweep sweep_;
  std::vector<double> values_;
  std::vector<std::uint32_t> synced_;
  std::vector<std::uint32_t> all_nodes_;
};

}  // namespace cbmon
