#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/cpu/memory.hpp"
#include "kernels/pairs/index.hpp"

namespace cbmon {

/// Counts of word pairs, without those that are 0.
///
/// It is far larger than any cache, so its speed is set by how many misses are under way at once. Hence
/// a table of our own, which library maps cannot match as they have no `prefetch`: linear probing on huge
/// pages, with each pair in one cache line.
class CountTable {
 public:
  struct Entry {
    std::uint64_t key;
    std::uint32_t records;     ///< 0 where the slot is free
    std::uint32_t changed_at;  ///< the caller's stamp of the last change
  };

  CountTable() { resize(smallest_bits); }

  static std::uint64_t key_of(KeywordPair pair) { return std::uint64_t{pair.first} << 32 | pair.second; }

  void prefetch(std::uint64_t key) const { __builtin_prefetch(slots_ + home(key), 1); }

  /// A free entry if the pair has none.
  [[nodiscard]] const Entry& find(std::uint64_t key) const { return slots_[place(key)]; }

  /// Returns the new count.
  std::uint32_t raise(std::uint64_t key, std::uint32_t stamp) {
    if (2 * size_ > mask_) resize(bits_ + 1);
    Entry& entry = slots_[place(key)];
    size_ += entry.records == 0 ? 1 : 0;
    entry = {key, entry.records + 1, stamp};
    return entry.records;
  }

  /// The pair must have a count.
  void lower(std::uint64_t key, std::uint32_t stamp) {
    const std::size_t at = place(key);
    slots_[at].changed_at = stamp;
    if (--slots_[at].records == 0) close_gap(at);
  }

  /// Gives memory back if the table has become mostly empty.
  void shrink();

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr unsigned smallest_bits = 8;

  [[nodiscard]] std::size_t home(std::uint64_t key) const {
    return ((key ^ key >> 29) * 0x9E3779B97F4A7C15) >> (64 - bits_);
  }

  [[nodiscard]] std::size_t place(std::uint64_t key) const {
    std::size_t at = home(key);
    while ((slots_[at].key != key) & (slots_[at].records != 0)) at = (at + 1) & mask_;
    return at;
  }

  /// Moves back the entries that were pushed past a slot that has become free.
  void close_gap(std::size_t gap) {
    --size_;
    for (std::size_t at = (gap + 1) & mask_; slots_[at].records != 0; at = (at + 1) & mask_) {
      if (((at - home(slots_[at].key)) & mask_) < ((at - gap) & mask_)) continue;
      slots_[gap] = slots_[at];
      slots_[at].records = 0;
      gap = at;
    }
  }

  void resize(unsigned bits);

  std::unique_ptr<HostMemory> memory_;
  Entry* slots_ = nullptr;
  unsigned bits_ = 0;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
};

}  // namespace cbmon
