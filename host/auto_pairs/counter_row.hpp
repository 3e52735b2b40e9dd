#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/pairs/correlation.hpp"
#include "host/wire/encoding.hpp"
#include "kernels/pairs/bank.hpp"

namespace cbmon::auto_pairs {

/// One node's value of every counter of a feed.
class CounterRow {
 public:
  explicit CounterRow(std::size_t counters) : counts_(counters) {}

  [[nodiscard]] std::int32_t operator[](std::uint32_t counter) const { return counts_[counter]; }
  [[nodiscard]] std::int32_t& operator[](std::uint32_t counter) { return counts_[counter]; }

  [[nodiscard]] PairTable table(const PairCondition& condition) const {
    return {counts_[records_counter], counts_[condition.a], counts_[condition.b], counts_[condition.both]};
  }

  void prefetch(const PairCondition& condition) const {
    for (const std::uint32_t counter : {condition.a, condition.b, condition.both})
      __builtin_prefetch(&counts_[counter]);
  }

  void add(std::span<const Count> counts, std::int32_t sign = 1) {
    for (const auto& [counter, change] : counts) {
      const bool overflows = __builtin_add_overflow(counts_[counter], sign * change, &counts_[counter]);
      expect(!overflows, "a count is out of range");
    }
  }

  [[nodiscard]] std::vector<Count> nonzero() const {
    std::vector<Count> counts;
    for (std::uint32_t counter = 0; counter < counts_.size(); ++counter) {
      if (counts_[counter] != 0) counts.push_back({counter, counts_[counter]});
    }
    return counts;
  }

 private:
  std::vector<std::int32_t> counts_;
};

}  // namespace cbmon::auto_pairs
