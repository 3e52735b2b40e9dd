#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/core/records.hpp"

namespace cbmon {

class Reader;

/// The stream that a generated one is shaped like: at least one record, in time order.
struct Corpus {
  Records records;
  std::vector<std::string> words;  ///< by id
};

/// Reads all of a reader whose schema asks for every word. Throws UsageError if it has no records.
[[nodiscard]] Corpus read_corpus(Reader& reader);

/// A year of made-up text, for use without an input. The words w1, w2, ... get rarer by a Zipf law, the
/// last a fifth as frequent as the first, and cluster in topics whose popularity drifts.
[[nodiscard]] Corpus topic_corpus(std::uint32_t words, double words_a_record, std::uint64_t seed);

}  // namespace cbmon
