#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace cbmon {

/// Two keywords, the smaller id first.
using KeywordPair = std::pair<std::uint32_t, std::uint32_t>;

/// Records as the kernels take them: each one's node, and its ascending keywords.
struct KeywordBatch {
  std::span<const std::uint32_t> node;
  std::span<const std::uint32_t> word_start;  ///< node.size() + 1 offsets into `words`
  std::span<const std::uint32_t> words;

  [[nodiscard]] std::span<const std::uint32_t> words_of(std::size_t record) const {
    return words.subspan(word_start[record], word_start[record + 1] - word_start[record]);
  }
};

/// The batch of anything that has these three columns.
template <class Records>
KeywordBatch batch_of(const Records& records) {
  return {records.node, records.word_start, records.words};
}

}  // namespace cbmon
