#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/text/unicode.hpp"
#include "host/text/word_table.hpp"

namespace cbmon {

/// The keywords that are not one plain word: "new york", "c++", "#ai", "地震", "$".
///
/// Each hangs on its first word, its anchor, so that text is looked at closely only where that word
/// stands. What follows the anchors is a trie of characters. Text is either folded or ASCII.
class Phrases {
 public:
  /// Takes a normalised keyword, unless it is one plain word, and adds its anchor to `words`.
  void add(std::string_view keyword, std::uint32_t id, WordTable& words);

  [[nodiscard]] bool empty() const { return endings_.size() == 1; }
  /// `word` is an id of the table, or WordTable::none.
  [[nodiscard]] bool is_anchor(std::uint32_t word) const {
    const std::uint32_t index = word + 1;
    return anchors_[index < anchors_.size() ? index : 0] != root;
  }

  /// Appends the ids of the keywords that hang on the `anchor` of `text`, whose id is `word`.
  void find_at(std::string_view text, WordSpan anchor, std::uint32_t word,
               std::vector<std::uint32_t>& ids) const;
  /// Appends the ids of the keywords in `text` that have no word to hang on.
  void find_wordless(std::string_view text, std::vector<std::uint32_t>& ids) const;

 private:
  /// Where wordless keywords start. No edge leads here, so it also stands for "no node".
  static constexpr std::uint32_t root = 0;

  struct Ending {
    std::uint32_t id;
    std::string before;  ///< the symbols and gaps before the anchor
    bool gap_after;      ///< whether the keyword ends with a hyphen
  };

  std::uint32_t new_node();
  void walk(std::string_view text, std::size_t start, std::size_t at, std::uint32_t node,
            std::vector<std::uint32_t>& ids) const;

  WordTable edges_;                           ///< each a node and a character, where a space stands for a gap
  std::vector<std::uint32_t> targets_{root};  ///< nodes by edge + 1
  std::vector<std::vector<Ending>> endings_{1};  ///< by node
  std::vector<std::uint32_t> anchors_{root};     ///< nodes by word id + 1
  bool has_wordless_ = false;
  std::array<bool, 256> starts_wordless_{};
};

}  // namespace cbmon
