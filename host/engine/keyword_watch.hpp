#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "host/core/records.hpp"

namespace cbmon {

/// Finds the keywords that no record contains, for the summary.
class KeywordWatch {
 public:
  explicit KeywordWatch(std::size_t keywords) : seen_(keywords) {}

  void observe(const Records& records) {
    if (all_seen_ || records.words.empty()) return;
    for (const std::uint32_t word : records.words) {
      if (word < seen_.size()) seen_[word] = 1;
    }
    all_seen_ = std::find(seen_.begin(), seen_.end(), 0) == seen_.end();
  }

  [[nodiscard]] std::vector<std::uint32_t> unseen() const {
    std::vector<std::uint32_t> keywords;
    for (std::uint32_t keyword = 0; keyword < seen_.size(); ++keyword) {
      if (seen_[keyword] == 0) keywords.push_back(keyword);
    }
    return keywords;
  }

 private:
  std::vector<std::uint8_t> seen_;
  bool all_seen_ = false;
};

}  // namespace cbmon
