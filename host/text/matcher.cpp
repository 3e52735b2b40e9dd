#include "host/text/matcher.hpp"

#include <algorithm>
#include <bit>

#include "host/text/bytes.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

/// Setting this bit lowers an ASCII letter and leaves a digit as it is.
constexpr signed char case_bit = 0x20;
constexpr std::uint64_t case_bits = 0x2020202020202020;

Bytes is_letter_or_digit(Bytes bytes) {
  const Bytes lower = bytes | case_bit;
  return ((lower >= 'a') & (lower <= 'z')) | ((bytes >= '0') & (bytes <= '9'));
}

/// Calls `on_word` for each word of padded text. Gives up, returning false, at a block that is not ASCII.
template <class OnWord>
bool for_each_ascii_word(std::string_view text, OnWord on_word) {
  std::size_t open_word = 0;  // the start of a word that ran to the end of the last block
  std::uint64_t is_open = 0;
  for (std::size_t at = 0; at <= text.size(); at += block_bytes) {
    const char* const block = text.data() + at;
    const std::uint64_t in_text = low_bits(text.size() - at);
    if ((block_bits(block, [](Bytes bytes) { return bytes; }) & in_text) != 0) return false;
    const std::uint64_t letters = block_bits(block, is_letter_or_digit) & in_text;
    const std::uint64_t after_letter = letters << 1 | is_open;
    std::uint64_t starts = letters & ~after_letter;
    std::uint64_t ends = after_letter & ~letters;
    std::size_t start = is_open != 0 ? open_word : at + std::countr_zero(starts);
    starts &= starts - (is_open ^ 1);
    for (; ends != 0; ends &= ends - 1, starts &= starts - 1) {
      on_word(std::string_view(text.data() + start, at + std::countr_zero(ends) - start));
      start = at + std::countr_zero(starts);
    }
    open_word = start;
    is_open = letters >> (block_bytes - 1);
  }
  return true;
}

}  // namespace

Keywords::Keywords(std::span<const std::string> keywords)
    : count(static_cast<std::uint32_t>(keywords.size())) {
  for (const std::string& keyword : keywords) words.add(keyword);
  for (std::uint32_t id = 0; id < count; ++id) phrases.add(keywords[id], id, words);
}

Matcher::Matcher(const Keywords& keywords, bool every_word)
    : keywords_(&keywords),
      every_word_(every_word),
      has_phrases_(!keywords.phrases.empty()),
      own_words_(every_word ? keywords.words : WordTable()),
      last_text_(keywords.words.size() + 1) {}

std::span<std::uint32_t> Matcher::match(std::string_view text) {
  start_text(text.size());
  if (!scan_ascii(text)) {
    fold_text(text, folded_);
    folded_.append(text_padding, ' ');
    text = {folded_.data(), folded_.size() - text_padding};
    start_text(text.size());
    scan_folded(text);
  }
  if (has_phrases_) find_phrases(text);
  return {found_.data(), found_count_};
}

void Matcher::start_text(std::size_t size) {
  const std::size_t room = keywords_->count + (every_word_ ? size / 2 + 1 : 0) + 1;
  if (found_.size() < room) found_.resize(room);
  found_count_ = 0;
  ++text_number_;
  anchors_.clear();
}

inline void Matcher::note_id(std::uint32_t id) {
  // Whether a word is a keyword, and new to this text, cannot be predicted, so nothing branches on it.
  std::uint64_t& last_text = last_text_[id + 1];
  found_[found_count_] = id;
  found_count_ +=
      static_cast<std::size_t>(last_text != text_number_) & (every_word_ | (id < keywords_->count));
  last_text = text_number_;
}

inline void Matcher::note_word(std::string_view text, std::uint32_t word) {
  note_id(word);
  if (has_phrases_ && keywords_->phrases.is_anchor(word)) anchors_.push_back({text, word});
}

inline std::uint32_t Matcher::look_up(std::string_view word) {
  const std::uint32_t id = words().find_padded(word);
  if (!every_word_ || id != WordTable::none) return id;
  last_text_.push_back(0);
  return own_words_.add(word);
}

std::uint32_t Matcher::look_up_ascii(std::string_view word) {
  lowered_.resize(word.size() + text_padding);
  std::ranges::transform(word, lowered_.begin(), ascii_lower);
  return look_up({lowered_.data(), word.size()});
}

bool Matcher::scan_ascii(std::string_view text) {
  const WordTable& table = words();
  return for_each_ascii_word(text, [&](std::string_view word) {
    const bool is_short = word.size() <= WordTable::max_short_word;
    std::uint32_t id = is_short ? table.find(WordTable::short_key(word, case_bits)) : WordTable::none;
    if (!is_short || (every_word_ && id == WordTable::none)) [[unlikely]] {
      id = look_up_ascii(word);
    }
    note_word(word, id);
  });
}

void Matcher::scan_folded(std::string_view text) {
  split_words(text, folded_words_);
  for (const std::string_view word : folded_words_) note_word(word, look_up(word));
}

void Matcher::find_phrases(std::string_view text) {
  phrase_ids_.clear();
  for (const Anchor& anchor : anchors_)
    keywords_->phrases.find_at(text, anchor.text, anchor.word, phrase_ids_);
  keywords_->phrases.find_wordless(text, phrase_ids_);
  for (const std::uint32_t id : phrase_ids_) note_id(id);
}

}  // namespace cbmon
