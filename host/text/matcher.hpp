#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/text/phrases.hpp"
#include "host/text/word_table.hpp"

namespace cbmon {

/// Keywords prepared for matching, which any number of threads may share.
struct Keywords {
  /// `keywords` are normalised and distinct.
  explicit Keywords(std::span<const std::string> keywords);

  std::uint32_t count;
  WordTable words;  ///< the keywords, then the anchors of phrases
  Phrases phrases;
};

/// Finds the keywords in texts. One for each thread.
class Matcher {
 public:
  /// `keywords` must outlive the matcher. With `every_word`, all other words are found as well, and get
  /// ids that mean something to this matcher alone.
  Matcher(const Keywords& keywords, bool every_word);

  /// The distinct ids in padded, valid UTF-8, in no particular order. Valid until the next call.
  [[nodiscard]] std::span<std::uint32_t> match(std::string_view text);

  /// The words behind the ids.
  [[nodiscard]] const WordTable& words() const { return every_word_ ? own_words_ : keywords_->words; }

 private:
  struct Anchor {
    std::string_view text;
    std::uint32_t word;
  };

  void start_text(std::size_t size);
  bool scan_ascii(std::string_view text);
  void scan_folded(std::string_view text);
  void find_phrases(std::string_view text);
  std::uint32_t look_up_ascii(std::string_view word);
  std::uint32_t look_up(std::string_view word);
  void note_word(std::string_view text, std::uint32_t word);
  void note_id(std::uint32_t id);

  const Keywords* keywords_;
  bool every_word_;
  bool has_phrases_;
  WordTable own_words_;

  std::vector<std::uint32_t> found_;  ///< has room for all that the text can hold
  std::size_t found_count_ = 0;
  /// By id + 1, the number of the last text that had the word.
  std::vector<std::uint64_t> last_text_;
  std::uint64_t text_number_ = 0;

  std::vector<Anchor> anchors_;
  std::vector<std::uint32_t> phrase_ids_;
  std::string lowered_;
  std::string folded_;
  std::vector<std::string_view> folded_words_;
};

}  // namespace cbmon
