#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "host/core/spelling.hpp"
#include "host/wire/encoding.hpp"

namespace cbmon {

/// How words travel where there is no list of them. Each node numbers the words in the order in which it
/// first sends them, and spells a word out that one time. Both ends start again when the numbers run out,
/// so that memory is bounded.
class WordCodes {
 public:
  explicit WordCodes(Spelling spelling) : spelling_(std::move(spelling)) {}

  /// Counts one record's words: their numbers as `put_keywords` has them, then the new ones' text.
  void put(ByteCounter& out, std::uint32_t node, std::span<const std::uint32_t> words) {
    constexpr std::size_t most_codes = 1 << 17;
    if (node >= codes_.size()) codes_.resize(node + 1);
    auto& codes = codes_[node];
    if (codes.size() >= most_codes) codes.clear();
    coded_.clear();
    for (const std::uint32_t word : words) {
      const auto [entry, fresh] = codes.try_emplace(word, static_cast<std::uint32_t>(codes.size()));
      coded_.push_back(entry->second);
      if (!fresh) continue;
      const std::uint64_t length = spelling_(word).size();
      out.put(length);
      out.bytes += length;
    }
    std::sort(coded_.begin(), coded_.end());
    put_keywords(out, coded_);
  }

 private:
  Spelling spelling_;
  std::vector<boost::unordered_flat_map<std::uint32_t, std::uint32_t>> codes_;
  std::vector<std::uint32_t> coded_;
};

}  // namespace cbmon
