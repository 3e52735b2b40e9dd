#include "host/generate/corpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cbmon/error.hpp"
#include "host/core/clock.hpp"
#include "host/generate/dice.hpp"
#include "host/input/reader.hpp"

namespace cbmon {
namespace {

constexpr std::size_t topic_records = 100'000;
constexpr std::uint32_t topic_words = 8;
constexpr double on_topic = 0.25;  // the share of a record's words that come from its topic

/// Draws with weight 1 / (rank + words / 4).
std::uint32_t common_word(Dice& dice, std::uint32_t words) {
  const double rank = words / 4.0 * (std::pow(5.0, dice.unit()) - 1);
  return std::min(static_cast<std::uint32_t>(rank), words - 1);
}

/// Each topic's popularity swings by a third over the year, at its own phase.
std::uint32_t topic_at(Dice& dice, std::uint32_t topics, double season) {
  for (;;) {
    const auto topic = static_cast<std::uint32_t>(dice.below(topics));
    if (4 * dice.unit() < 3 + std::sin(2 * std::numbers::pi * season + topic)) return topic;
  }
}

}  // namespace

Corpus read_corpus(Reader& reader) {
  Corpus corpus;
  reader.read([&](const Records& batch) { corpus.records.append(batch, 0, batch.size()); },
              [&] { corpus.records.clear(); });
  if (corpus.records.words.empty()) throw UsageError("the input has no records with words to learn from");
  const std::uint32_t last = *std::max_element(corpus.records.words.begin(), corpus.records.words.end());
  for (std::uint32_t id = 0; id <= last; ++id) corpus.words.emplace_back(reader.word(id));
  return corpus;
}

Corpus topic_corpus(std::uint32_t words, double words_a_record, std::uint64_t seed) {
  constexpr Time start_of_2024 = 1'704'067'200'000'000'000;
  constexpr Time year = 365 * one_day;
  Corpus corpus;
  for (std::uint32_t id = 0; id < words; ++id) corpus.words.push_back(fmt::format("w{}", id + 1));

  Dice dice(seed);
  const std::uint32_t topics = (words + topic_words - 1) / topic_words;
  Records& records = corpus.records;
  std::vector<std::uint32_t> drawn;
  for (std::size_t record = 0; record < topic_records; ++record) {
    const std::uint32_t topic = topic_at(dice, topics, static_cast<double>(record) / topic_records);
    drawn.resize(std::lround(words_a_record * (0.5 + dice.unit())));
    for (std::uint32_t& word : drawn) {
      word = dice.unit() < on_topic
                 ? static_cast<std::uint32_t>((topic + topics * dice.below(topic_words)) % words)
                 : common_word(dice, words);
    }
    std::sort(drawn.begin(), drawn.end());
    records.words.insert(records.words.end(), drawn.begin(), std::unique(drawn.begin(), drawn.end()));
    records.word_start.push_back(static_cast<std::uint32_t>(records.words.size()));
    records.time.push_back(start_of_2024 + static_cast<Time>(record * (year / topic_records)));
    records.node.push_back(0);
  }
  return corpus;
}

}  // namespace cbmon
