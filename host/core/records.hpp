#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cbmon {

/// Nanoseconds since the Unix epoch, or a duration in nanoseconds.
using Time = std::int64_t;

inline constexpr std::uint32_t max_nodes = 1U << 20;

/// Records reduced to what the rules look at, one column a property. A Schema says what the ids and
/// columns mean.
struct Records {
  std::size_t value_width = 0;  ///< Schema::numbers.size()
  std::size_t test_width = 0;   ///< Schema::tests.size()

  std::vector<Time> time;                    ///< 0 where the rules need no time
  std::vector<std::uint32_t> node;           ///< dense ids, from 0
  std::vector<std::uint32_t> word_start{0};  ///< size() + 1 offsets into `words`
  std::vector<std::uint32_t> words;          ///< each record's keyword ids, ascending and distinct
  std::vector<double> values;                ///< `value_width` a record: finite, or NaN for missing
  std::vector<std::uint8_t> passes;          ///< `test_width` a record: 1 where it passes the test

  [[nodiscard]] std::size_t size() const { return node.size(); }
  [[nodiscard]] bool empty() const { return node.empty(); }
  [[nodiscard]] std::span<const std::uint32_t> words_of(std::size_t record) const {
    return {words.data() + word_start[record], words.data() + word_start[record + 1]};
  }
  [[nodiscard]] std::span<const double> values_of(std::size_t record) const {
    return {values.data() + record * value_width, value_width};
  }
  [[nodiscard]] bool passed(std::size_t record, std::size_t test) const {
    return passes[record * test_width + test] != 0;
  }

  /// Empties the columns and keeps their memory.
  void clear();
  /// Appends the records [first, last) of `other`, and takes over its widths.
  void append(const Records& other, std::size_t first, std::size_t last);
};

}  // namespace cbmon
