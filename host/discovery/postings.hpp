#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/core/records.hpp"
#include "host/pairs/correlation.hpp"
#include "kernels/keyword_batch.hpp"

namespace cbmon {

/// For each word, the records of a window in time that have it. Where few pairs are ever asked about, this
/// costs far less than counting every pair.
class Postings {
 public:
  /// Records by their serial numbers, ascending.
  class List {
   public:
    [[nodiscard]] std::span<const std::uint64_t> records() const {
      return std::span(records_).subspan(gone_);
    }
    [[nodiscard]] std::span<const std::uint64_t> from(std::uint64_t record) const;
    void add(std::uint64_t record) { records_.push_back(record); }
    void drop_oldest();

   private:
    std::vector<std::uint64_t> records_;
    std::size_t gone_ = 0;
  };

  /// What is known of one pair, so that asking again looks only at newer records.
  struct Joint {
    List both;
    std::uint64_t seen = 0;  ///< records
  };

  /// `expired` are the oldest. Returns the number of updates.
  std::uint64_t apply(const Records& added, const Records& expired);

  [[nodiscard]] PairTable table(KeywordPair pair, Joint& joint) const;

 private:
  std::vector<List> words_;
  std::uint64_t first_ = 0;  ///< the oldest record in the window
  std::uint64_t end_ = 0;
};

}  // namespace cbmon
