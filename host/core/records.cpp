#include "host/core/records.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace cbmon {
namespace {

template <class T>
[[gnu::always_inline]] inline void append_range(std::vector<T>& to, const std::vector<T>& from,
                                                std::size_t first, std::size_t last) {
  if (last - first == 1) {
    to.push_back(from[first]);  // spares a call of memmove where a tick is one record
  } else if (first != last) {
    to.insert(to.end(), from.data() + first, from.data() + last);
  }
}

}  // namespace

void Records::clear() {
  time.clear();
  node.clear();
  word_start.resize(1);
  words.clear();
  values.clear();
  passes.clear();
}

void Records::append(const Records& other, std::size_t first, std::size_t last) {
  const std::uint32_t first_word = other.word_start[first];
  const std::uint32_t last_word = other.word_start[last];
  if (words.size() + (last_word - first_word) > std::numeric_limits<std::uint32_t>::max()) {
    throw std::overflow_error("one batch holds more than 2^32 keyword occurrences; shorten `every`");
  }
  value_width = other.value_width;
  test_width = other.test_width;
  const std::uint32_t shift = static_cast<std::uint32_t>(words.size()) - first_word;
  if (last - first == 1) {
    word_start.push_back(last_word + shift);
  } else {
    const auto first_new =
        word_start.insert(word_start.end(), &other.word_start[first] + 1, &other.word_start[last] + 1);
    std::for_each(first_new, word_start.end(), [shift](std::uint32_t& start) { start += shift; });
  }
  append_range(time, other.time, first, last);
  append_range(node, other.node, first, last);
  append_range(words, other.words, first_word, last_word);
  append_range(values, other.values, first * value_width, last * value_width);
  append_range(passes, other.passes, first * test_width, last * test_width);
}

}  // namespace cbmon
