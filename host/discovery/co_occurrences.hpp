#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/core/records.hpp"
#include "host/pairs/correlation.hpp"
#include "kernels/pairs/index.hpp"

namespace cbmon {

/// The counts of a window's words, and of those pairs of them that occur together in it. A word or pair
/// that has left the window takes no more memory.
class CoOccurrences {
 public:
  /// `apply` reports the pairs whose count reaches `notable`. With `count_nodes`, it also keeps `holders`.
  CoOccurrences(std::int64_t notable, bool count_nodes) : notable_(notable), count_nodes_(count_nodes) {}

  /// Returns the number of counter updates. `risen` gets, in no order, at least the pairs that have become
  /// notable.
  std::uint64_t apply(const Records& added, const Records& expired, std::vector<KeywordPair>& risen);

  [[nodiscard]] PairTable table(KeywordPair pair) const;
  /// The nodes that have a record with both words.
  [[nodiscard]] std::uint32_t holders(KeywordPair pair) const;

  [[nodiscard]] std::int64_t records() const { return records_; }
  /// The words in the window, and the records that have each.
  [[nodiscard]] const auto& words() const { return words_; }

  /// A word, and its pairs with words of higher id.
  struct Word {
    struct Together {
      std::uint32_t records = 0;
      std::uint32_t spread = 0;  ///< the one node that has them all, or `several` plus the number of nodes
    };
    std::uint32_t records = 0;
    std::uint32_t slot = UINT32_MAX;  ///< within `apply`
    boost::unordered_flat_map<std::uint32_t, Together> partners;
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> at_node;  ///< of pairs that are at several nodes
  };

 private:
  /// A word in a record: the words that follow it there.
  struct Occurrence {
    const std::uint32_t* partners;
    std::uint32_t count;
    std::uint32_t node;
  };

  /// The occurrences of one word at one tick, the added ones first.
  struct Slot {
    std::uint32_t id;
    Word* word;
    std::size_t first = 0;
    std::size_t added = 0;
    std::size_t expired = 0;
  };

  void group_by_word(const Records& added, const Records& expired);
  void update(const Slot& slot, std::vector<KeywordPair>& risen) const;
  [[nodiscard]] const Word::Together* find(KeywordPair pair) const;

  std::int64_t notable_;
  bool count_nodes_;
  std::int64_t records_ = 0;
  boost::unordered_flat_map<std::uint32_t, std::unique_ptr<Word>> words_;

  std::vector<Slot> slots_;
  std::vector<std::uint32_t> slot_of_;  ///< each word of the tick's records
  std::vector<Occurrence> occurrences_;
};

}  // namespace cbmon
