#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

/// Numbers distinct strings from 0, in the order in which they are added.
///
/// Made for looking up every word of a text, where hits and misses come at random: a short word is its own
/// key, and finding it takes no branch that depends on the outcome.
class WordTable {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::size_t max_short_word = 15;

  /// A short word's bytes and, in the last byte, its size. For a long word, its hash.
  struct Key {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
  };

  /// The key of a padded word of at most `max_short_word` bytes, with `set_bits` set in each 8 of them.
  [[nodiscard]] static Key short_key(std::string_view word, std::uint64_t set_bits = 0) {
    static_assert(std::endian::native == std::endian::little);
    static constexpr auto masks = [] {
      std::array<Key, max_short_word + 1> table{};
      for (std::size_t size = 1; size < table.size(); ++size) {
        table[size] = table[size - 1];
        (size <= 8 ? table[size].low : table[size].high) |= std::uint64_t{0xFF} << (size - 1) % 8 * 8;
      }
      return table;
    }();
    Key key;
    std::memcpy(&key.low, word.data(), sizeof key.low);
    std::memcpy(&key.high, word.data() + sizeof key.low, sizeof key.high);
    const Key& mask = masks[word.size()];
    return {(key.low | set_bits) & mask.low, ((key.high | set_bits) & mask.high) | word.size() << 56};
  }

  WordTable();

  /// The id of a short word, or `none`.
  [[nodiscard]] std::uint32_t find(Key key) const {
    const std::uint32_t slot = slots_[home_of(key)];
    const std::uint32_t entry = slot & ~crowded;
    const bool hit = ((keys_[entry].low ^ key.low) | (keys_[entry].high ^ key.high)) == 0;
    if ((slot & crowded) != 0 && !hit) [[unlikely]] {
      return probe(key, {});
    }
    return (entry & -static_cast<std::uint32_t>(hit)) - 1;
  }
  /// The id of a word, or `none`.
  [[nodiscard]] std::uint32_t find(std::string_view word) const { return probe(key_of(word), word); }
  /// The same, quicker, for a padded word.
  [[nodiscard]] std::uint32_t find_padded(std::string_view word) const {
    return word.size() <= max_short_word ? find(short_key(word)) : find(word);
  }

  /// The word's id, which is new if the word is.
  std::uint32_t add(std::string_view word);

  /// A number, taken as a word of eight bytes.
  [[nodiscard]] std::uint32_t find(std::uint64_t number) const {
    return find(Key{number, sizeof number << 56});
  }
  std::uint32_t add(std::uint64_t number) {
    return add({reinterpret_cast<const char*>(&number), sizeof number});
  }

  [[nodiscard]] std::size_t size() const { return keys_.size() - 1; }
  /// Valid until the next `add`.
  [[nodiscard]] std::string_view word(std::uint32_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

 private:
  /// Marks a slot that is also the home of a key that had to be put further on.
  static constexpr std::uint32_t crowded = 1U << 31;

  [[nodiscard]] static Key key_of(std::string_view word);
  [[nodiscard]] std::size_t home_of(Key key) const {
    return (key.low * 0x9E3779B97F4A7C15 + key.high * 0xC2B2AE3D27D4EB4F) >> shift_;
  }
  [[nodiscard, gnu::pure]] std::uint32_t probe(Key key, std::string_view long_word) const;
  void place(std::uint32_t entry);

  std::vector<std::uint32_t> slots_;  ///< entries, by linear probing; 0 where empty
  std::size_t shift_;
  std::vector<Key> keys_;  ///< by entry, which is id + 1; entry 0 matches nothing
  std::string text_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace cbmon
