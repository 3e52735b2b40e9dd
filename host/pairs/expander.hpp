#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/pairs/index.hpp"

namespace cbmon {

/// Finds a record's counters on the host. For a long text, probing for every two of its keywords is slower
/// than marking them and walking each one's partners, which takes no branch that depends on the data.
class Expander {
 public:
  explicit Expander(const PairIndex& index)
      : index_(index.view()), marked_(index.keywords()), found_(index.counters() - index.first_pair() + 1) {}

  /// Calls `raise(counter)` for each, in any order.
  template <class Raise>
  void expand(std::span<const std::uint32_t> words, Raise raise) {
    const auto count = static_cast<std::uint32_t>(words.size());
    if (count < long_record) return index_.expand(words.data(), count, raise);

    raise(records_counter);
    for (const std::uint32_t word : words) marked_[word] = 1;
    std::size_t found = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      raise(keyword_counter(words[i]));
      const std::uint32_t first = index_.row_start[words[i]];
      const std::uint32_t last = index_.row_start[words[i] + 1];
      if (last - first > 3 * (count - i) + 16) {
        index_.probe_later_words(words.data() + i, count - i, raise);
        continue;
      }
      for (std::uint32_t at = first; at < last; ++at) {
        found_[found] = at;
        found += marked_[index_.partners[at]];
      }
    }
    for (const std::uint32_t at : std::span(found_).first(found)) raise(index_.first_pair + at);
    for (const std::uint32_t word : words) marked_[word] = 0;
  }

 private:
  static constexpr std::uint32_t long_record = 10;

  PairIndexView index_;
  std::vector<std::uint32_t> marked_;  ///< by keyword: 1 if the record has it
  std::vector<std::uint32_t> found_;
};

}  // namespace cbmon
