#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "host/protocol/sync_messages.hpp"

namespace cbmon {

/// The lazy part of `cb-lazy`. Instead of a sync, the nodes that violated a condition pool their drifts
/// with those of some others and share the sum out evenly, which leaves the total as it was. The set
/// doubles until the even share is safe, and the attempt fails once it would pass half of all nodes.
template <class Judge>
class Balancer {
 public:
  using Drift = typename Judge::Drift;

  explicit Balancer(std::size_t conditions) : next_helper_(conditions) {
    // Conditions start at different nodes, and each then takes the ones it has left alone the longest.
    std::iota(next_helper_.begin(), next_helper_.end(), 0U);
  }

  /// Starts an attempt for each violated condition that is not `skipped(condition)`.
  template <class Skipped>
  void begin(const Reports<Judge>& reports, Skipped skipped) {
    order_.resize(reports.violations.size());
    std::iota(order_.begin(), order_.end(), 0U);
    std::stable_sort(order_.begin(), order_.end(), [&](std::uint32_t i, std::uint32_t j) {
      return reports.violations[i].condition < reports.violations[j].condition;
    });
    for (const std::uint32_t i : order_) {
      const auto [condition, node] = reports.violations[i];
      if (skipped(condition)) continue;
      if (attempts_.empty() || attempts_.back().condition != condition) attempts_.emplace_back(condition);
      attempts_.back().members.push_back(node);
      Judge::add(attempts_.back().sum, reports.drifts[i]);
    }
    for (Attempt& attempt : attempts_) {
      attempt.violators = attempt.members.size();
      std::sort(attempt.members.begin(), attempt.members.end());
    }
  }

  /// Takes the answers to the last `step`'s requests.
  void absorb(std::span<const Drift> drifts) {
    const Drift* next = drifts.data();
    for (Attempt& attempt : attempts_) {
      for (; attempt.asked != 0; --attempt.asked) Judge::add(attempt.sum, *next++);
    }
  }

  /// Settles what can be settled, asks more nodes for the rest, and calls `fail(condition)` for what
  /// needs a sync after all.
  template <class Fail>
  void step(const Judge& judge, std::uint32_t nodes, std::vector<Cell>& gather, Fail fail) {
    for (Attempt& attempt : attempts_) {
      if (!attempt.open) continue;
      const std::size_t size = attempt.members.size();
      if (size > 1 && judge.share_out(attempt.condition, attempt.sum, size, attempt.shares)) {
        attempt.open = false;
      } else if (2 * (size + 1) > nodes) {
        attempt.open = false;
        attempt.members.clear();
        fail(attempt.condition);
      } else {
        recruit(attempt, std::min<std::size_t>(size, nodes / 2 - size), nodes, gather);
      }
    }
  }

  /// Hands out the new drifts, and returns the number of conditions that were settled.
  std::size_t finish(Orders<Judge>& orders) {
    std::size_t settled = 0;
    for (const Attempt& attempt : attempts_) {
      if (attempt.members.empty()) continue;
      for (const std::uint32_t node : attempt.members) orders.balanced.push_back({attempt.condition, node});
      orders.drifts.insert(orders.drifts.end(), attempt.shares.begin(), attempt.shares.end());
      ++settled;
    }
    attempts_.clear();
    return settled;
  }

 private:
  struct Attempt {
    explicit Attempt(std::uint32_t id) : condition(id) {}

    std::uint32_t condition;
    std::vector<std::uint32_t> members;  ///< the violators first, ascending; empty if it failed
    std::size_t violators = 0;
    std::size_t asked = 0;
    bool open = true;
    typename Judge::DriftSum sum{};
    std::vector<Drift> shares;
  };

  void recruit(Attempt& attempt, std::size_t count, std::uint32_t nodes, std::vector<Cell>& gather) {
    std::uint32_t node = next_helper_[attempt.condition] % nodes;
    for (; attempt.asked < count; node = node + 1 == nodes ? 0 : node + 1) {
      const std::uint32_t* violators = attempt.members.data();
      if (std::binary_search(violators, violators + attempt.violators, node)) continue;
      attempt.members.push_back(node);
      gather.push_back({attempt.condition, node});
      ++attempt.asked;
    }
    next_helper_[attempt.condition] = node;
  }

  std::vector<std::uint32_t> next_helper_;
  std::vector<Attempt> attempts_;
  std::vector<std::uint32_t> order_;
};

}  // namespace cbmon
