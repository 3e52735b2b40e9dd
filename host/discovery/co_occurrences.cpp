#include "host/discovery/co_occurrences.hpp"

#include <array>
#include <span>

#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

std::uint64_t count_pairs(const Records& records) {
  std::uint64_t pairs = 0;
  for (std::size_t record = 0; record < records.size(); ++record) {
    const std::uint64_t words = records.words_of(record).size();
    pairs += words * (words - 1) / 2;
  }
  return pairs;
}

}  // namespace

CoOccurrences::CoOccurrences(std::int64_t notable)
    : notable_(notable), shards_(std::min(thread_count(), 32U)) {}

std::uint64_t CoOccurrences::apply(const Records& added, const Records& expired,
                                   std::vector<KeywordPair>& risen) {
  ++stamp_;
  records_ += std::ssize(added.node) - std::ssize(expired.node);
  require_window_fits(records_);
  for (const std::uint32_t word : added.words) {
    if (word >= words_.size()) words_.resize(word + 1);
    ++words_[word];
  }
  for (const std::uint32_t word : expired.words) --words_[word];

  const std::uint64_t pairs = count_pairs(added) + count_pairs(expired);
  constexpr std::uint64_t pairs_worth_threads = 4000;
  parallel_ranges(shards_.size(), pairs < pairs_worth_threads ? shards_.size() : 1,
                  [&](std::size_t first, std::size_t last) {
                    for (std::size_t shard = first; shard < last; ++shard) update(shard, added, expired);
                  });
  for (const Shard& shard : shards_) risen.insert(risen.end(), shard.risen.begin(), shard.risen.end());
  return added.size() + expired.size() + added.words.size() + expired.words.size() + pairs;
}

/// Visits each key some steps after asking for its cache line.
template <class Visit>
void CoOccurrences::for_each_pair(std::size_t shard, const Records& records, Visit visit) const {
  constexpr std::size_t ahead = 32;
  const CountTable& counts = shards_[shard].counts;
  std::array<std::uint64_t, ahead> waiting{};
  std::size_t seen = 0;
  for (std::size_t record = 0; record < records.size(); ++record) {
    const std::span<const std::uint32_t> words = records.words_of(record);
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      if (shard_index(words[i]) != shard) continue;
      for (const std::uint32_t partner : words.subspan(i + 1)) {
        std::uint64_t& key = waiting[seen % ahead];
        if (seen++ >= ahead) visit(key);
        key = CountTable::key_of({words[i], partner});
        counts.prefetch(key);
      }
    }
  }
  for (std::size_t i = 0; i < std::min(seen, ahead); ++i) visit(waiting[i]);
}

void CoOccurrences::update(std::size_t shard, const Records& added, const Records& expired) {
  CountTable& counts = shards_[shard].counts;
  std::vector<KeywordPair>& risen = shards_[shard].risen;
  risen.clear();
  for_each_pair(shard, expired, [&](std::uint64_t key) { counts.lower(key, stamp_); });
  for_each_pair(shard, added, [&](std::uint64_t key) {
    if (counts.raise(key, stamp_) == notable_) risen.emplace_back(key >> 32, static_cast<std::uint32_t>(key));
  });
  counts.shrink();
}

PairTable CoOccurrences::table(KeywordPair pair) const {
  const auto count = [&](std::uint32_t word) { return word < words_.size() ? words_[word] : 0; };
  return {records_, count(pair.first), count(pair.second), find(pair).records};
}

std::size_t CoOccurrences::pairs() const {
  std::size_t count = 0;
  for (const Shard& shard : shards_) count += shard.counts.size();
  return count;
}

}  // namespace cbmon
