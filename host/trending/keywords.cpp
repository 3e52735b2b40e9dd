#include "host/trending/keywords.hpp"

#include <algorithm>

#include "host/input/lists.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {

WordSet read_stop_words(const std::string& path) {
  WordSet words;
  Folding folding;
  for (const ListRow& row : read_lines(path)) {
    const std::string& line = row.cells.front();
    if (line.starts_with("# ")) continue;
    folding.fold(line);
    for (const WordSpan& word : folding.words()) words.emplace(folding.text().substr(word.start, word.size));
  }
  return words;
}

std::vector<WordCount> rank_words(Reader& reader, const WordSet& stop_words) {
  std::vector<std::uint64_t> counts;
  const auto count = [&](const Records& records) {
    for (const std::uint32_t word : records.words) {
      if (word >= counts.size()) counts.resize(word + 1);
      ++counts[word];
    }
  };
  reader.read(count, [&] { counts.clear(); });

  std::vector<WordCount> ranked;
  for (std::uint32_t id = 0; id < counts.size(); ++id) {
    const std::string_view word = reader.word(id);
    if (counts[id] != 0 && !stop_words.contains(std::string(word))) ranked.push_back({word, counts[id]});
  }
  std::ranges::sort(ranked, [](const WordCount& x, const WordCount& y) {
    return x.records != y.records ? x.records > y.records : x.word < y.word;
  });
  return ranked;
}

}  // namespace cbmon
