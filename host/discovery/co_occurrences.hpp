#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "host/core/records.hpp"
#include "host/pairs/correlation.hpp"
#include "kernels/sparse/counts.hpp"

namespace cbmon {

/// The counts of a window's words, and of those pairs of them that occur together in it.
class CoOccurrences {
 public:
  explicit CoOccurrences(std::unique_ptr<SparseCounts> pairs) : pairs_(std::move(pairs)) {}

  /// Returns the number of counter updates. `risen` gets, in no order, the pairs that have become notable.
  std::uint64_t apply(const Records& added, const Records& expired, std::vector<KeywordPair>& risen);

  /// The counts of these pairs. They last until the next call.
  [[nodiscard]] std::span<const SparseCount> read(std::span<const KeywordPair> pairs);
  [[nodiscard]] PairTable table(KeywordPair pair, SparseCount both) const {
    return {records_, count_of(pair.first), count_of(pair.second), both.records};
  }

  [[nodiscard]] std::int64_t records() const { return records_; }
  /// By id, the records that have each word.
  [[nodiscard]] const std::vector<std::uint32_t>& words() const { return words_; }

 private:
  [[nodiscard]] std::uint32_t count_of(std::uint32_t word) const {
    return word < words_.size() ? words_[word] : 0;
  }

  std::int64_t records_ = 0;
  std::vector<std::uint32_t> words_;
  std::unique_ptr<SparseCounts> pairs_;
  std::vector<SparseCount> counts_;
};

}  // namespace cbmon
