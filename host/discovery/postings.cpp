#include "host/discovery/postings.hpp"

#include <algorithm>
#include <utility>

namespace cbmon {

std::span<const std::uint64_t> Postings::List::from(std::uint64_t record) const {
  const std::span<const std::uint64_t> all = records();
  // It is mostly near the end, and the rest is not in cache.
  std::size_t last = 8;
  while (last < all.size() && all[all.size() - last] >= record) last *= 4;
  return {std::ranges::lower_bound(all.last(std::min(last, all.size())), record), all.end()};
}

void Postings::List::drop_oldest() {
  if (2 * ++gone_ < records_.size()) return;
  records_.erase(records_.begin(), records_.begin() + static_cast<std::ptrdiff_t>(std::exchange(gone_, 0)));
  if (8 * records_.size() < records_.capacity()) records_.shrink_to_fit();
}

std::uint64_t Postings::apply(const Records& added, const Records& expired) {
  for (std::size_t record = 0; record < added.size(); ++record, ++end_) {
    for (const std::uint32_t word : added.words_of(record)) {
      if (word >= words_.size()) words_.resize(word + 1);
      words_[word].add(end_);
    }
  }
  for (const std::uint32_t word : expired.words) words_[word].drop_oldest();
  first_ += expired.size();
  require_window_fits(end_ - first_);
  return added.size() + expired.size() + added.words.size() + expired.words.size();
}

PairTable Postings::table(KeywordPair pair, Joint& joint) const {
  const List none;
  const List& a = pair.first < words_.size() ? words_[pair.first] : none;
  const List& b = pair.second < words_.size() ? words_[pair.second] : none;

  while (!joint.both.records().empty() && joint.both.records().front() < first_) joint.both.drop_oldest();
  std::span<const std::uint64_t> fewer = a.from(joint.seen);
  std::span<const std::uint64_t> more = b.from(joint.seen);
  if (fewer.size() > more.size()) std::swap(fewer, more);
  for (const std::uint64_t record : fewer) {
    if (std::ranges::binary_search(more, record)) joint.both.add(record);
  }
  joint.seen = end_;
  return {static_cast<std::int64_t>(end_ - first_), std::ssize(a.records()), std::ssize(b.records()),
          std::ssize(joint.both.records())};
}

}  // namespace cbmon
