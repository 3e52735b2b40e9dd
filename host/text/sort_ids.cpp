#include "host/text/sort_ids.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "host/text/bytes.hpp"

namespace cbmon {
namespace {

constexpr std::size_t lanes = 16;
constexpr std::size_t max_ranked = 32 * lanes;

/// An id's place is the number of smaller ones. Counting them is quadratic, but it is done a vector at a
/// time and has no branch to mispredict.
CBMON_TEXT_CLONES void sort_by_rank(std::uint32_t* ids, std::size_t size) {
  std::array<std::int32_t, max_ranked> unsorted;
  std::fill_n(&unsorted[(size - 1) / lanes * lanes], lanes, 0);
  std::memcpy(unsorted.data(), ids, size * sizeof *ids);
  for (std::size_t first = 0; first < size; first += lanes) {
    std::array<std::int32_t, lanes> ranks{};
    for (std::size_t other = 0; other < size; ++other) {
#pragma omp simd
      for (std::size_t lane = 0; lane < lanes; ++lane)
        ranks[lane] += unsorted[other] < unsorted[first + lane];
    }
    const std::size_t count = std::min(lanes, size - first);
    for (std::size_t lane = 0; lane < count; ++lane) ids[ranks[lane]] = unsorted[first + lane];
  }
}

}  // namespace

void sort_ids(std::span<std::uint32_t> ids) {
  if (ids.size() > max_ranked) {
    std::sort(ids.begin(), ids.end());
  } else if (ids.size() > 1) {
    sort_by_rank(ids.data(), ids.size());
  }
}

void sort_words(Records& records) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    sort_ids({records.words.data() + records.word_start[i], records.words_of(i).size()});
  }
}

}  // namespace cbmon
