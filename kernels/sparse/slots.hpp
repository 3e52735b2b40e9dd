#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/portable.hpp"
#include "kernels/sparse/counts.hpp"

namespace cbmon {

/// Never 0, since the second keyword is the larger.
CBMON_SHARED std::uint64_t key_of(std::uint32_t first, std::uint32_t second) {
  return std::uint64_t{first} << 32 | second;
}
inline std::uint64_t key_of(KeywordPair pair) { return key_of(pair.first, pair.second); }
inline KeywordPair pair_of(std::uint64_t key) { return {key >> 32, static_cast<std::uint32_t>(key)}; }

struct alignas(16) Slot {
  std::uint64_t key;
  SparseCount count;
};

/// The 2^bits slots of a hash table with linear probing. Owns nothing.
struct Slots {
  Slot* at = nullptr;
  unsigned bits = 0;

  [[nodiscard]] CBMON_SHARED std::size_t size() const { return std::size_t{1} << bits; }
  [[nodiscard]] CBMON_SHARED std::size_t wrap(std::size_t place) const { return place & (size() - 1); }
  [[nodiscard]] CBMON_SHARED std::size_t home(std::uint64_t key) const {
    return ((key ^ key >> 29) * 0x9E3779B97F4A7C15) >> (64 - bits);
  }

  /// The slot that has the key, or else the free one where it would go.
  [[nodiscard]] CBMON_SHARED std::size_t place(std::uint64_t key) const {
    std::size_t place = home(key);
    while ((at[place].key != key) & (at[place].key != 0)) place = wrap(place + 1);
    return place;
  }
};

}  // namespace cbmon
