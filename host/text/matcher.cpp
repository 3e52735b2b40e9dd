#include "host/text/matcher.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "host/text/bytes.hpp"

// Whether a word is a keyword cannot be predicted, so the loops here do not branch on it: each writes its
// result in any case, and moves on only past those that it keeps. They are separate passes because a store
// to a place that is known late holds up the loads of the next word.

namespace cbmon {
namespace {

/// Setting this bit lowers an ASCII letter and leaves a digit as it is.
constexpr signed char case_bit = 0x20;
constexpr std::uint64_t case_bits = 0x2020202020202020;

constexpr std::size_t sieve_bits = 15;

/// From the first eight bytes of a padded word, whatever their case.
inline std::size_t sieve_index(const char* word, std::size_t size) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, word, sizeof bytes);
  const std::size_t bits_after_word = 64 - 8 * std::min(size, sizeof bytes);
  return ((bytes | case_bits) << bits_after_word >> bits_after_word) * 0x9E3779B97F4A7C15 >>
         (64 - sieve_bits);
}

inline Bytes is_letter_or_digit(Bytes bytes) {
  const Bytes lower = bytes | case_bit;
  return ((lower > 'a' - 1) & (lower < 'z' + 1)) | ((bytes > '0' - 1) & (bytes < '9' + 1));
}

/// Writes the words of padded text that pass the sieve to `out`, and returns their end. Gives up, returning
/// null, at a block that is not ASCII.
CBMON_TEXT_CLONES WordSpan* sift_ascii_words(std::string_view text, const std::uint8_t* sieve,
                                             WordSpan* out) {
  std::size_t start = 0;
  std::uint64_t in_word = 0;  // whether the last block ended within a word, which began at `start`
  for (std::size_t at = 0; at <= text.size(); at += block_bytes) {
    const char* const block = text.data() + at;
    const std::uint64_t in_text = low_bits(text.size() - at);
    if ((block_bits(block, [](Bytes bytes) { return bytes; }) & in_text) != 0) return nullptr;
    const std::uint64_t letters =
        block_bits(block, [](Bytes bytes) { return is_letter_or_digit(bytes); }) & in_text;
    const std::uint64_t after_letter = letters << 1 | in_word;
    std::uint64_t starts = letters & ~after_letter;
    std::uint64_t ends = after_letter & ~letters;
    start = in_word != 0 ? start : at + std::countr_zero(starts);
    starts &= starts - (1 - in_word);
    for (; ends != 0; ends &= ends - 1, starts &= starts - 1) {
      const std::size_t size = at + std::countr_zero(ends) - start;
      out->start = static_cast<std::uint32_t>(start);
      out->size = static_cast<std::uint32_t>(size);
      out += sieve[sieve_index(text.data() + start, size)];
      start = at + std::countr_zero(starts);
    }
    in_word = letters >> (block_bytes - 1);
  }
  return out;
}

template <class T>
void grow_to(std::vector<T>& items, std::size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

Keywords::Keywords(std::span<const std::string> keywords, bool and_every_word)
    : count(static_cast<std::uint32_t>(keywords.size())),
      every_word(and_every_word),
      sieve(std::size_t{1} << sieve_bits, every_word ? 1 : 0) {
  for (const std::string& keyword : keywords) words.add(keyword);
  for (std::uint32_t id = 0; id < count; ++id) phrases.add(keywords[id], id, words);
  for (std::uint32_t id = 0; id < words.size(); ++id) {
    std::array<char, sizeof(std::uint64_t)> head{};
    sieve[sieve_index(head.data(), words.word(id).copy(head.data(), head.size()))] = 1;
  }
}

Matcher::Matcher(const Keywords& keywords)
    : keywords_(&keywords),
      own_words_(keywords.every_word ? keywords.words : WordTable()),
      last_text_(keywords.words.size() + 1) {}

std::span<std::uint32_t> Matcher::match(std::string_view text) {
  if (sift_ascii(text)) {
    look_up(text, case_bits);
  } else {
    folding_.fold(text);
    text = folding_.text();
    sift_folded();
    look_up(text, 0);
  }
  if (!keywords_->phrases.empty()) add_phrases(text);
  return distinct_keywords();
}

inline bool Matcher::sift_ascii(std::string_view text) {
  grow_to(candidates_, text.size() / 2 + 1);
  const WordSpan* const end = sift_ascii_words(text, keywords_->sieve.data(), candidates_.data());
  if (end == nullptr) return false;
  count_ = end - candidates_.data();
  return true;
}

void Matcher::sift_folded() {
  grow_to(candidates_, folding_.words().size());
  const char* const text = folding_.text().data();
  std::size_t kept = 0;
  for (const WordSpan word : folding_.words()) {
    candidates_[kept] = word;
    kept += keywords_->sieve[sieve_index(text + word.start, word.size)];
  }
  count_ = kept;
}

inline void Matcher::look_up(std::string_view text, std::uint64_t set_bits) {
  grow_to(ids_, count_);
  const WordTable& table = words();
  // No lookup gives this, unless an unknown word has to be added.
  const std::uint32_t needs_more = keywords_->every_word ? WordTable::none : WordTable::none - 1;
  for (std::size_t i = 0; i < count_; ++i) {
    const std::string_view word(text.data() + candidates_[i].start, candidates_[i].size);
    const bool is_short = word.size() <= WordTable::max_short_word;
    const std::uint32_t id = is_short ? table.find(WordTable::short_key(word, set_bits)) : needs_more;
    ids_[i] = id != needs_more ? id : look_up_slowly(word);
  }
}

std::uint32_t Matcher::look_up_slowly(std::string_view word) {
  lowered_.resize(word.size());
  std::ranges::transform(word, lowered_.begin(), [](char c) { return ascii_lower(c); });
  if (!keywords_->every_word) return keywords_->words.find(lowered_);
  const std::uint32_t id = own_words_.add(lowered_);
  last_text_.resize(own_words_.size() + 1);
  return id;
}

void Matcher::add_phrases(std::string_view text) {
  const Phrases& phrases = keywords_->phrases;
  phrase_ids_.clear();
  for (std::size_t i = 0; i < count_; ++i) {
    if (phrases.is_anchor(ids_[i])) phrases.find_at(text, candidates_[i], ids_[i], phrase_ids_);
  }
  phrases.find_wordless(text, phrase_ids_);
  grow_to(ids_, count_ + phrase_ids_.size());
  for (const std::uint32_t id : phrase_ids_) ids_[count_++] = id;
}

inline std::span<std::uint32_t> Matcher::distinct_keywords() {
  const std::uint32_t id_limit = keywords_->every_word ? WordTable::none : keywords_->count;
  const std::uint64_t this_text = ++text_number_;
  std::size_t kept = 0;
  for (const std::uint32_t id : std::span(ids_.data(), count_)) {
    const bool is_new = std::exchange(last_text_[id + 1], this_text) != this_text;
    ids_[kept] = id;
    kept += static_cast<std::size_t>(is_new) & static_cast<std::size_t>(id < id_limit);
  }
  return {ids_.data(), kept};
}

}  // namespace cbmon
