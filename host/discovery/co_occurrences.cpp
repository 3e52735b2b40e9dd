#include "host/discovery/co_occurrences.hpp"

namespace cbmon {

std::uint64_t CoOccurrences::apply(const Records& added, const Records& expired,
                                   std::vector<KeywordPair>& risen) {
  records_ += std::ssize(added.node) - std::ssize(expired.node);
  require_window_fits(records_);
  for (const std::uint32_t word : added.words) {
    if (word >= words_.size()) words_.resize(word + 1);
    ++words_[word];
  }
  for (const std::uint32_t word : expired.words) --words_[word];
  return added.size() + expired.size() + added.words.size() + expired.words.size() +
         pairs_->apply(batch_of(added), batch_of(expired), risen);
}

std::span<const SparseCount> CoOccurrences::read(std::span<const KeywordPair> pairs) {
  counts_.resize(pairs.size());
  pairs_->read(pairs, counts_);
  return counts_;
}

}  // namespace cbmon
