#pragma once

#include <cstdint>
#include <vector>

#include "host/core/records.hpp"
#include "host/discovery/count_table.hpp"
#include "host/pairs/correlation.hpp"

namespace cbmon {

/// The counts of a window's words, and of those pairs of them that occur together in it. A pair that has
/// left the window takes no more memory.
class CoOccurrences {
 public:
  /// `apply` reports the pairs whose count reaches `notable`.
  explicit CoOccurrences(std::int64_t notable);

  /// Returns the number of counter updates. `risen` gets, in no order, the pairs that have become notable.
  std::uint64_t apply(const Records& added, const Records& expired, std::vector<KeywordPair>& risen);

  void prefetch(KeywordPair pair) const { shard_of(pair).prefetch(CountTable::key_of(pair)); }
  [[nodiscard]] PairTable table(KeywordPair pair) const;
  /// A number that differs once a record with both words has come or gone.
  [[nodiscard]] std::uint32_t version(KeywordPair pair) const { return find(pair).changed_at; }

  [[nodiscard]] std::int64_t records() const { return records_; }
  /// By id, the records that have each word.
  [[nodiscard]] const std::vector<std::uint32_t>& words() const { return words_; }
  /// The pairs that occur.
  [[nodiscard]] std::size_t pairs() const;

 private:
  /// Each thread has the pairs of some first words to itself.
  [[nodiscard]] std::size_t shard_index(std::uint32_t word) const {
    return std::uint64_t{word * 0x9E3779B1U} * shards_.size() >> 32;
  }
  [[nodiscard]] const CountTable& shard_of(KeywordPair pair) const {
    return shards_[shard_index(pair.first)].counts;
  }
  [[nodiscard]] const CountTable::Entry& find(KeywordPair pair) const {
    return shard_of(pair).find(CountTable::key_of(pair));
  }

  template <class Visit>
  void for_each_pair(std::size_t shard, const Records& records, Visit visit) const;
  void update(std::size_t shard, const Records& added, const Records& expired);

  struct alignas(64) Shard {
    CountTable counts;
    std::vector<KeywordPair> risen;
  };

  std::int64_t notable_;
  std::int64_t records_ = 0;
  std::uint32_t stamp_ = 0;
  std::vector<std::uint32_t> words_;
  std::vector<Shard> shards_;
};

}  // namespace cbmon
