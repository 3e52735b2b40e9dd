#include "host/discovery/co_occurrences.hpp"

#include <mutex>
#include <span>
#include <utility>

#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

using Word = CoOccurrences::Word;

constexpr std::uint32_t several = 1U << 31;
constexpr std::uint32_t no_slot = UINT32_MAX;

std::uint64_t key_of(std::uint32_t partner, std::uint32_t node) {
  return std::uint64_t{partner} << 32 | node;
}

/// Most pairs occur at one node only, and so need no count for each node.
void add_holder(Word& word, std::uint32_t partner, Word::Together& together, std::uint32_t node) {
  if (together.records == 0) together.spread = node;
  if (together.spread == node) return;
  if (together.spread < several) {
    word.at_node[key_of(partner, together.spread)] = together.records;
    together.spread = several + 1;
  }
  if (word.at_node[key_of(partner, node)]++ == 0) ++together.spread;
}

void remove_holder(Word& word, std::uint32_t partner, Word::Together& together, std::uint32_t node) {
  if (together.spread < several) return;
  const auto entry = word.at_node.find(key_of(partner, node));
  if (--entry->second != 0) return;
  word.at_node.erase(entry);
  --together.spread;
}

}  // namespace

std::uint64_t CoOccurrences::apply(const Records& added, const Records& expired,
                                   std::vector<KeywordPair>& risen) {
  records_ += std::ssize(added.node) - std::ssize(expired.node);
  require_window_fits(records_);
  // Word by word, each word's table stays in cache while it is used, and threads share nothing.
  group_by_word(added, expired);
  std::mutex mutex;
  parallel_ranges(slots_.size(), 128, [&](std::size_t first, std::size_t last) {
    std::vector<KeywordPair> found;
    for (std::size_t slot = first; slot < last; ++slot) update(slots_[slot], found);
    const std::scoped_lock lock(mutex);
    risen.insert(risen.end(), found.begin(), found.end());
  });
  for (const Slot& slot : slots_) {
    if (slot.word->records == 0) words_.erase(slot.id);
  }

  std::uint64_t updates = added.size() + expired.size() + occurrences_.size();
  for (const Occurrence& occurrence : occurrences_) updates += occurrence.count;
  return updates;
}

void CoOccurrences::group_by_word(const Records& added, const Records& expired) {
  slots_.clear();
  slot_of_.clear();
  for (const auto& [records, count] : {std::pair(&added, &Slot::added), {&expired, &Slot::expired}}) {
    for (const std::uint32_t id : records->words) {
      std::unique_ptr<Word>& word = words_[id];
      if (!word) word = std::make_unique<Word>();
      if (word->slot == no_slot) {
        word->slot = static_cast<std::uint32_t>(slots_.size());
        slots_.push_back({id, word.get()});
      }
      ++(slots_[word->slot].*count);
      slot_of_.push_back(word->slot);
    }
  }

  // While the occurrences are placed, `first` runs up to its slot's end.
  std::size_t end = 0;
  for (Slot& slot : slots_) slot.first = std::exchange(end, end + slot.added + slot.expired);
  occurrences_.resize(end);
  const std::uint32_t* slot_of = slot_of_.data();
  for (const Records* records : {&added, &expired}) {
    for (std::size_t record = 0; record < records->size(); ++record) {
      const std::span<const std::uint32_t> words = records->words_of(record);
      for (std::size_t next = 1; next <= words.size(); ++next) {
        occurrences_[slots_[*slot_of++].first++] = {
            words.data() + next, static_cast<std::uint32_t>(words.size() - next), records->node[record]};
      }
    }
  }
  for (Slot& slot : slots_) slot.first -= slot.added + slot.expired;
}

void CoOccurrences::update(const Slot& slot, std::vector<KeywordPair>& risen) const {
  Word& word = *slot.word;
  word.slot = no_slot;
  word.records += static_cast<std::uint32_t>(slot.added - slot.expired);
  const std::span all = std::span(occurrences_).subspan(slot.first, slot.added + slot.expired);
  for (const Occurrence& occurrence : all.subspan(slot.added)) {
    for (const std::uint32_t partner : std::span(occurrence.partners, occurrence.count)) {
      const auto entry = word.partners.find(partner);
      remove_holder(word, partner, entry->second, occurrence.node);
      if (--entry->second.records == 0) word.partners.erase(entry);
    }
  }
  for (const Occurrence& occurrence : all.first(slot.added)) {
    for (const std::uint32_t partner : std::span(occurrence.partners, occurrence.count)) {
      Word::Together& together = word.partners[partner];
      if (count_nodes_) add_holder(word, partner, together, occurrence.node);
      if (++together.records == notable_) risen.emplace_back(slot.id, partner);
    }
  }
}

const Word::Together* CoOccurrences::find(KeywordPair pair) const {
  const auto word = words_.find(pair.first);
  if (word == words_.end()) return nullptr;
  const auto entry = word->second->partners.find(pair.second);
  return entry == word->second->partners.end() ? nullptr : &entry->second;
}

PairTable CoOccurrences::table(KeywordPair pair) const {
  const auto count = [&](std::uint32_t id) {
    const auto word = words_.find(id);
    return word == words_.end() ? 0 : word->second->records;
  };
  const Word::Together* together = find(pair);
  return {records_, count(pair.first), count(pair.second), together != nullptr ? together->records : 0};
}

std::uint32_t CoOccurrences::holders(KeywordPair pair) const {
  const Word::Together* together = find(pair);
  if (together == nullptr) return 0;
  return together->spread < several ? 1 : together->spread - several;
}

}  // namespace cbmon
