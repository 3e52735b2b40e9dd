#include "host/discovery/shard_counts.hpp"

#include <utility>

#include "host/core/records.hpp"

namespace cbmon {
namespace {

/// Hands on each of the shard's pairs as a record of two words.
class ShardCounts final : public SparseCounts {
 public:
  ShardCounts(std::unique_ptr<SparseCounts> counts, Shard shard, Spelling spelling)
      : counts_(std::move(counts)), shard_(shard), spelling_(std::move(spelling)) {}

  std::uint64_t apply(const KeywordBatch& added, const KeywordBatch& expired,
                      std::vector<KeywordPair>& risen) override {
    std::uint64_t updates = 0;
    in_pieces(expired, [&](const KeywordBatch& piece) { updates += counts_->apply({}, piece, risen); });
    in_pieces(added, [&](const KeywordBatch& piece) { updates += counts_->apply(piece, {}, risen); });
    return updates;
  }

  void read(std::span<const KeywordPair> pairs, std::span<SparseCount> counts) override {
    counts_->read(pairs, counts);
  }
  [[nodiscard]] std::size_t size() const override { return counts_->size(); }

 private:
  template <class Apply>
  void in_pieces(const KeywordBatch& batch, Apply apply) {
    constexpr std::size_t pairs_a_piece = 1 << 20;
    for (std::size_t record = 0; record < batch.node.size();) {
      piece_.clear();
      for (; record < batch.node.size() && piece_.size() < pairs_a_piece; ++record)
        add_pairs(batch.words_of(record));
      apply(batch_of(piece_));
    }
  }

  void add_pairs(std::span<const std::uint32_t> words) {
    lots_.clear();
    for (const std::uint32_t word : words) lots_.push_back(shard_.lot_of(spelling_(word)));
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::uint32_t partner = shard_.partner_of(lots_[i]);
      for (std::size_t j = i + 1; j < words.size(); ++j) {
        if (lots_[j] != partner) continue;
        piece_.words.push_back(words[i]);
        piece_.words.push_back(words[j]);
        piece_.word_start.push_back(static_cast<std::uint32_t>(piece_.words.size()));
        piece_.node.push_back(0);
      }
    }
  }

  std::unique_ptr<SparseCounts> counts_;
  Shard shard_;
  Spelling spelling_;
  Records piece_;
  std::vector<std::uint32_t> lots_;  ///< of a record's words
};

}  // namespace

std::unique_ptr<SparseCounts> keep_to_shard(std::unique_ptr<SparseCounts> counts, Shard shard,
                                            Spelling spelling) {
  if (shard.count == 1) return counts;
  return std::make_unique<ShardCounts>(std::move(counts), shard, std::move(spelling));
}

}  // namespace cbmon
