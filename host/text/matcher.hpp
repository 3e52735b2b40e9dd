#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/text/phrases.hpp"
#include "host/text/unicode.hpp"
#include "host/text/word_table.hpp"

namespace cbmon {

/// Keywords prepared for matching, which any number of threads may share.
struct Keywords {
  /// `keywords` are normalised and distinct. With `and_every_word`, all other words are to be found as well.
  Keywords(std::span<const std::string> keywords, bool and_every_word);

  std::uint32_t count;
  bool every_word;
  WordTable words;  ///< the keywords, then the anchors of phrases
  Phrases phrases;
  /// By a hash of a word's first bytes, 1 if it may be wanted. That rules out most words at a third of the
  /// cost of looking them up.
  std::vector<std::uint8_t> sieve;
};

/// Finds the keywords in texts. One for each thread.
class Matcher {
 public:
  /// `keywords` must outlive the matcher. Words that are not among them get ids that mean something to this
  /// matcher alone.
  explicit Matcher(const Keywords& keywords);

  /// The distinct ids in padded, valid UTF-8, in no particular order. Valid until the next call.
  [[nodiscard]] std::span<std::uint32_t> match(std::string_view text);

  /// The words behind the ids.
  [[nodiscard]] const WordTable& words() const {
    return keywords_->every_word ? own_words_ : keywords_->words;
  }

 private:
  bool sift_ascii(std::string_view text);
  void sift_folded();
  void look_up(std::string_view text, std::uint64_t set_bits);
  std::uint32_t look_up_slowly(std::string_view word);
  void add_phrases(std::string_view text);
  std::span<std::uint32_t> distinct_keywords();

  const Keywords* keywords_;
  WordTable own_words_;

  // These two only grow, and the first `count_` of each are in use.
  std::vector<WordSpan> candidates_;  ///< the words that passed the sieve
  std::vector<std::uint32_t> ids_;    ///< theirs, or `none`; then those of phrases
  std::size_t count_ = 0;

  std::vector<std::uint64_t> last_text_;  ///< by id + 1, the number of the last text that had the word
  std::uint64_t text_number_ = 0;

  Folding folding_;
  std::vector<std::uint32_t> phrase_ids_;
  std::string lowered_;
};

}  // namespace cbmon
