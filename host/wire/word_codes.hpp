#pragma once

// How words travel where there is no list of them. Each sender numbers the words in the order in which it
// first sends them, and spells a word out that one time. Both ends start again when the numbers run out,
// so that memory is bounded.

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "host/core/spelling.hpp"
#include "host/text/sort_ids.hpp"
#include "host/wire/encoding.hpp"

namespace cbmon {

inline constexpr std::size_t most_word_codes = 1 << 17;

class WordCodes {
 public:
  explicit WordCodes(Spelling spelling) : spelling_(std::move(spelling)) {}

  /// One record's words: their numbers as `put_keywords` has them, then the new ones' text.
  template <class Out>
  void put(Out& out, std::uint32_t sender, std::span<const std::uint32_t> words) {
    if (sender >= codes_.size()) codes_.resize(sender + 1);
    auto& codes = codes_[sender];
    if (codes.size() >= most_word_codes) codes.clear();
    coded_.clear();
    fresh_.clear();
    for (const std::uint32_t word : words) {
      const auto [entry, fresh] = codes.try_emplace(word, static_cast<std::uint32_t>(codes.size()));
      coded_.push_back(entry->second);
      if (fresh) fresh_.push_back(word);
    }
    sort_ids(coded_);
    put_keywords(out, coded_);
    for (const std::uint32_t word : fresh_) out.put_text(spelling_(word));
  }

  /// Every sender starts again.
  void restart() { codes_.clear(); }

 private:
  Spelling spelling_;
  std::vector<boost::unordered_flat_map<std::uint32_t, std::uint32_t>> codes_;
  std::vector<std::uint32_t> coded_;
  std::vector<std::uint32_t> fresh_;
};

/// The receiver's end of one sender's codes.
class WordDecoder {
 public:
  /// Appends one record's words, ascending, by the ids that `id_of` gives their text.
  void get(ByteReader& in, const std::function<std::uint32_t(std::string_view)>& id_of,
           std::vector<std::uint32_t>& words) {
    if (ids_.size() >= most_word_codes) ids_.clear();
    const std::size_t first = words.size();
    get_keywords(in, UINT32_MAX, words);
    const std::span<std::uint32_t> record = std::span(words).subspan(first);
    for (std::uint32_t& word : record) {
      if (word == ids_.size()) ids_.push_back(id_of(in.get_text()));
      word = ids_[ByteReader::below(word, ids_.size())];
    }
    std::sort(record.begin(), record.end());
    expect(std::adjacent_find(record.begin(), record.end()) == record.end(), "a record has a word twice");
  }

 private:
  std::vector<std::uint32_t> ids_;  ///< by code
};

}  // namespace cbmon
