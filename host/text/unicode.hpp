#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

/// The part that a character plays in matching keywords.
enum class CharacterKind : std::uint8_t {
  letter,    ///< a letter, mark or digit: a run of them is a word
  unspaced,  ///< the same in a script written without spaces: each is a word of its own
  space,
  hyphen,
  symbol,  ///< anything else
};

struct Character {
  CharacterKind kind;
  std::uint32_t size;  ///< in bytes
};

/// Whether a space in a keyword matches it.
[[nodiscard]] constexpr bool is_gap(CharacterKind kind) {
  return kind == CharacterKind::space || kind == CharacterKind::hyphen;
}

[[nodiscard]] bool is_utf8(std::string_view bytes);

/// The character that starts at byte `at` of valid UTF-8, and the one that ends just before it.
[[nodiscard]] Character character_at(std::string_view text, std::size_t at);
[[nodiscard]] Character character_before(std::string_view text, std::size_t at);

/// Valid UTF-8 `text` under Unicode's NFKC_Casefold mapping, except that a symbol which would turn into
/// letters, such as the trade mark sign, stays as it is.
[[nodiscard]] std::string fold_text(std::string_view text);

/// Where a word lies in its text, in bytes.
struct WordSpan {
  std::uint32_t start;
  std::uint32_t size;
};

/// Folds texts and finds their words, reusing its memory. Results are valid until the next `fold`.
class Folding {
 public:
  /// As fold_text, for less than 100 MB.
  void fold(std::string_view text);

  /// Padded.
  [[nodiscard]] std::string_view text() const { return {text_.data(), text_size_}; }
  [[nodiscard]] std::span<const WordSpan> words() const { return {words_.data(), word_count_}; }

 private:
  template <bool is_folded>
  bool copy_and_split(std::string_view text);

  std::vector<char> text_;
  std::size_t text_size_ = 0;
  std::vector<WordSpan> words_;
  std::size_t word_count_ = 0;
};

/// `text` with the decimal digits of every script, and full-width punctuation and spaces, in ASCII.
[[nodiscard]] std::string with_plain_digits(std::string_view text);

/// `text` made safe for a message: at most `max_bytes` of it, with control characters and bytes that are
/// not UTF-8 written as \xNN.
[[nodiscard]] std::string excerpt(std::string_view text, std::size_t max_bytes = 60);

}  // namespace cbmon
