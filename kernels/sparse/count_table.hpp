#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/cpu/memory.hpp"
#include "kernels/sparse/slots.hpp"

namespace cbmon {

/// One thread's counts of keyword pairs, without those that are 0.
///
/// It is far larger than any cache, so its speed is set by how many misses are under way at once. Hence
/// a table of our own, which library maps cannot match as they have no `prefetch`: linear probing on huge
/// pages, with each pair in one cache line.
class CountTable {
 public:
  CountTable() { resize(smallest_bits); }

  void prefetch(std::uint64_t key) const { __builtin_prefetch(slots_.at + slots_.home(key), 1); }

  [[nodiscard]] SparseCount find(std::uint64_t key) const { return slots_.at[slots_.place(key)].count; }

  /// Returns the new count.
  std::uint32_t raise(std::uint64_t key, std::uint32_t version) {
    if (2 * size_ >= slots_.size()) resize(slots_.bits + 1);
    Slot& slot = slots_.at[slots_.place(key)];
    size_ += slot.key == 0 ? 1 : 0;
    slot = {key, {slot.count.records + 1, version}};
    return slot.count.records;
  }

  /// The pair must have a count.
  void lower(std::uint64_t key, std::uint32_t version) {
    const std::size_t place = slots_.place(key);
    SparseCount& count = slots_.at[place].count;
    count.version = version;
    if (--count.records == 0) close_gap(place);
  }

  /// Gives memory back if the table has become mostly empty.
  void shrink();

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr unsigned smallest_bits = 8;

  /// Frees a slot, and moves back the entries that were pushed past it.
  void close_gap(std::size_t gap) {
    --size_;
    const Slots slots = slots_;
    for (std::size_t place = slots.wrap(gap + 1); slots.at[place].key != 0; place = slots.wrap(place + 1)) {
      if (slots.wrap(place - slots.home(slots.at[place].key)) < slots.wrap(place - gap)) continue;
      slots.at[gap] = slots.at[place];
      gap = place;
    }
    slots.at[gap] = {};
  }

  void resize(unsigned bits);

  std::unique_ptr<HostMemory> memory_;
  Slots slots_;
  std::size_t size_ = 0;
};

}  // namespace cbmon
