#pragma once

#include <cstddef>
#include <cstdint>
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

/// Replaces `folded` by valid UTF-8 `text` under Unicode's NFKC_Casefold mapping, except that a symbol
/// which would turn into letters, such as the trade mark sign, stays as it is.
void fold_text(std::string_view text, std::string& folded);

/// Replaces `words` by those of valid UTF-8 `text`.
void split_words(std::string_view text, std::vector<std::string_view>& words);

/// `text` made safe for a message: at most `max_bytes` of it, with control characters and bytes that are
/// not UTF-8 written as \xNN.
[[nodiscard]] std::string excerpt(std::string_view text, std::size_t max_bytes = 60);

}  // namespace cbmon
