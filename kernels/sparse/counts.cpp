#include "kernels/sparse/counts.hpp"

#include <algorithm>
#include <array>

#include "kernels/cpu/parallel.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/sparse/count_table.hpp"

namespace cbmon {

CBMON_DECLARE_DEVICE(std::unique_ptr<SparseCounts> make_sparse_counts(std::uint64_t);)

namespace {

std::uint64_t count_pairs(const KeywordBatch& batch) {
  std::uint64_t pairs = 0;
  for (std::size_t record = 0; record < batch.node.size(); ++record) {
    const std::uint64_t words = batch.words_of(record).size();
    pairs += words * (words - 1) / 2;
  }
  return pairs;
}

/// On a CPU, each thread has a table to itself, with the pairs of some first keywords.
class SplitCounts final : public SparseCounts {
 public:
  explicit SplitCounts(std::uint64_t notable) : notable_(notable), parts_(std::min(thread_count(), 32U)) {}

  std::uint64_t apply(const KeywordBatch& added, const KeywordBatch& expired,
                      std::vector<KeywordPair>& risen) override {
    ++version_;
    const std::uint64_t pairs = count_pairs(added) + count_pairs(expired);
    parallel_ranges(parts_.size(), pairs < pairs_worth_threads ? parts_.size() : 1,
                    [&](std::size_t first, std::size_t last) {
                      for (std::size_t part = first; part < last; ++part) update(part, added, expired);
                    });
    for (const Part& part : parts_) risen.insert(risen.end(), part.risen.begin(), part.risen.end());
    return pairs;
  }

  void read(std::span<const KeywordPair> pairs, std::span<SparseCount> counts) override {
    parallel_ranges(pairs.size(), pairs_worth_threads, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        if (i + ahead < last) table_of(pairs[i + ahead]).prefetch(key_of(pairs[i + ahead]));
        counts[i] = table_of(pairs[i]).find(key_of(pairs[i]));
      }
    });
  }

  [[nodiscard]] std::size_t size() const override {
    std::size_t count = 0;
    for (const Part& part : parts_) count += part.table.size();
    return count;
  }

 private:
  static constexpr std::uint64_t pairs_worth_threads = 4000;
  static constexpr std::size_t ahead = 32;  ///< keys between asking for a cache line and using it

  struct alignas(64) Part {
    CountTable table;
    std::vector<KeywordPair> risen;
  };

  [[nodiscard]] std::size_t part_of(std::uint32_t word) const {
    return std::uint64_t{word * 0x9E3779B1U} * parts_.size() >> 32;
  }
  [[nodiscard]] const CountTable& table_of(KeywordPair pair) const {
    return parts_[part_of(pair.first)].table;
  }

  template <class Visit>
  void for_each_key(std::size_t part, const KeywordBatch& batch, Visit visit) const {
    const CountTable& table = parts_[part].table;
    std::array<std::uint64_t, ahead> waiting{};
    std::size_t seen = 0;
    for (std::size_t record = 0; record < batch.node.size(); ++record) {
      const std::span<const std::uint32_t> words = batch.words_of(record);
      for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        if (part_of(words[i]) != part) continue;
        for (const std::uint32_t partner : words.subspan(i + 1)) {
          std::uint64_t& key = waiting[seen % ahead];
          if (seen++ >= ahead) visit(key);
          key = key_of(words[i], partner);
          table.prefetch(key);
        }
      }
    }
    for (std::size_t i = 0; i < std::min(seen, ahead); ++i) visit(waiting[i]);
  }

  void update(std::size_t part, const KeywordBatch& added, const KeywordBatch& expired) {
    CountTable& table = parts_[part].table;
    std::vector<KeywordPair>& risen = parts_[part].risen;
    risen.clear();
    for_each_key(part, expired, [&](std::uint64_t key) { table.lower(key, version_); });
    for_each_key(part, added, [&](std::uint64_t key) {
      if (table.raise(key, version_) == notable_) risen.push_back(pair_of(key));
    });
    table.shrink();
  }

  std::uint64_t notable_;
  std::uint32_t version_ = 0;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<SparseCounts> make_sparse_counts(Backend backend, std::uint64_t notable) {
  CBMON_RETURN_IF_DEVICE(backend, make_sparse_counts(notable))
  return std::make_unique<SplitCounts>(notable);
}

}  // namespace cbmon
