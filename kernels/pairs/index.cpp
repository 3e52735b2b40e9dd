#include "kernels/pairs/index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cbmon {

PairIndex::PairIndex(std::uint32_t keywords, std::vector<KeywordPair> pairs) : row_start_(keywords + 1, 0) {
  if (!std::is_sorted(pairs.begin(), pairs.end())) std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());

  // Rows wide enough that about one unwatched pair in a hundred gets through, or exact if that is less.
  const std::size_t wanted_bits = 128 * (pairs.size() / std::max(keywords, 1U) + 1);
  const std::size_t bits =
      std::bit_ceil(std::max<std::size_t>(64, std::min<std::size_t>(wanted_bits, keywords)));
  filter_mask_ = static_cast<std::uint32_t>(bits - 1);
  filter_.resize(keywords * bits / 64);

  partners_.reserve(pairs.size());
  for (const auto& [keyword, partner] : pairs) {
    ++row_start_[keyword + 1];
    partners_.push_back(partner);
    const std::size_t bit = keyword * bits + (partner & filter_mask_);
    filter_[bit / 64] |= std::uint64_t{1} << (bit % 64);
  }
  std::partial_sum(row_start_.begin(), row_start_.end(), row_start_.begin());

  if (bits < keywords) return;
  ranks_.resize(filter_.size());
  std::transform_exclusive_scan(filter_.begin(), filter_.end(), ranks_.begin(), 0U, std::plus(),
                                [](std::uint64_t word) { return count_bits(word); });
}

}  // namespace cbmon
