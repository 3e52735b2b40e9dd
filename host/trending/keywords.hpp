#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "host/input/reader.hpp"

namespace cbmon {

using WordSet = std::unordered_set<std::string>;

/// The words of a list with one a line, as a reader spells them. An entry such as "don't" stands for each
/// of its words. Throws UsageError.
[[nodiscard]] WordSet read_stop_words(const std::string& path);

struct WordCount {
  std::string_view word;  ///< valid while the reader lives
  std::uint64_t records = 0;
};

/// Reads all records, and returns their words but the stop words: those in the most records first, and
/// equals in code-point order. The reader's schema must have `every_word`.
[[nodiscard]] std::vector<WordCount> rank_words(Reader& reader, const WordSet& stop_words);

}  // namespace cbmon
