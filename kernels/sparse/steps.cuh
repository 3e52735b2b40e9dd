#pragma once

// The kernels of a GPU's sparse counts. All threads share one table. A slot keeps its key when its count
// falls to 0, so that no search is ever cut short, and is dropped when the table is made again.

#include "kernels/device/runtime.cuh"
#include "kernels/sparse/slots.hpp"

namespace cbmon::CBMON_DEVICE_NAMESPACE {

/// What the steps of one launch did to the table.
struct TableChanges {
  std::uint32_t claimed = 0;  ///< slots that got a key
  std::uint32_t begun = 0;    ///< counts that rose from 0
  std::uint32_t ended = 0;    ///< counts that fell to 0
  std::uint32_t risen = 0;    ///< counts that became notable
};

/// The key's slot, which it takes if it has none.
CBMON_SHARED Slot& claim(const Slots& slots, std::uint64_t key, bool& is_new) {
  for (std::size_t place = slots.home(key);; place = slots.wrap(place + 1)) {
    Slot& slot = slots.at[place];
    const std::uint64_t found = slot.key != 0 ? slot.key : atomic_fill(&slot.key, key);
    is_new = found == 0;
    if (is_new || found == key) return slot;
  }
}

/// Records as one list of words. A row of a grid is a word, and its columns share the pairs that the word
/// makes with the later ones of its record.
struct WordRows {
  static constexpr std::uint32_t columns = 8;

  const std::uint32_t* words;
  const std::uint32_t* later;  ///< of each word: how many follow it in its record

  template <class Visit>
  CBMON_SHARED void for_each_key(std::size_t row, std::uint32_t column, Visit visit) const {
    for (std::uint32_t step = 1 + column; step <= later[row]; step += columns)
      visit(key_of(words[row], words[row + step]));
  }
};

struct LowerStep {
  Slots slots;
  WordRows rows;
  std::uint32_t version;
  TableChanges* changes;

  CBMON_SHARED void operator()(std::size_t row, std::uint32_t column) const {
    rows.for_each_key(row, column, [&](std::uint64_t key) {
      SparseCount& count = slots.at[slots.place(key)].count;
      count.version = version;
      if (atomic_add(&count.records, ~0U) == 1) atomic_add(&changes->ended, 1U);
    });
  }
};

struct RaiseStep {
  Slots slots;
  WordRows rows;
  std::uint32_t version;
  std::uint64_t notable;
  TableChanges* changes;
  std::uint64_t* risen;

  CBMON_SHARED void operator()(std::size_t row, std::uint32_t column) const {
    rows.for_each_key(row, column, [&](std::uint64_t key) {
      bool is_new = false;
      SparseCount& count = claim(slots, key, is_new).count;
      count.version = version;
      const std::uint32_t records = atomic_add(&count.records, 1U) + 1;
      if (is_new) atomic_add(&changes->claimed, 1U);
      if (records == 1) atomic_add(&changes->begun, 1U);
      if (records == notable) risen[atomic_add(&changes->risen, 1U)] = key;
    });
  }
};

/// Copies the counts that are not 0 to a new table.
struct MoveStep {
  static constexpr std::uint32_t columns = 256;

  Slots from;
  Slots to;

  CBMON_SHARED void operator()(std::size_t row, std::uint32_t column) const {
    const Slot slot = from.at[row * columns + column];
    bool is_new = false;
    if (slot.count.records != 0) claim(to, slot.key, is_new).count = slot.count;
  }
};

struct FindStep {
  Slots slots;
  const KeywordPair* pairs;
  SparseCount* counts;

  CBMON_SHARED void operator()(std::size_t /*row*/, std::uint32_t item) const {
    counts[item] = slots.at[slots.place(key_of(pairs[item].first, pairs[item].second))].count;
  }
};

}  // namespace cbmon::CBMON_DEVICE_NAMESPACE
