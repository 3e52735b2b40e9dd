#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/keyword_batch.hpp"

namespace cbmon {

struct SparseCount {
  std::uint32_t records = 0;  ///< that have both keywords
  std::uint32_t version = 0;  ///< differs once such a record has come or gone; of no use while there are none
};

/// The counts of those pairs of keywords that occur together, in one back end's memory, which follows their
/// number. Results are the same on every back end and with any number of threads. Not thread-safe.
class SparseCounts {
 public:
  virtual ~SparseCounts() = default;

  /// Takes out `expired`, and then counts `added`. Appends to `risen`, in no order, the pairs whose count
  /// this raises to the notable one. Returns the number of counter updates.
  virtual std::uint64_t apply(const KeywordBatch& added, const KeywordBatch& expired,
                              std::vector<KeywordPair>& risen) = 0;

  virtual void read(std::span<const KeywordPair> pairs, std::span<SparseCount> counts) = 0;

  /// The pairs that occur.
  [[nodiscard]] virtual std::size_t size() const = 0;
};

[[nodiscard]] std::unique_ptr<SparseCounts> make_sparse_counts(Backend backend, std::uint64_t notable);

}  // namespace cbmon
