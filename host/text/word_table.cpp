#include "host/text/word_table.hpp"

#include <functional>
#include <stdexcept>

namespace cbmon {
namespace {

constexpr std::size_t first_slot_bits = 8;
constexpr std::uint64_t long_word_mark = ~std::uint64_t{0};

}  // namespace

WordTable::WordTable()
    : slots_(std::size_t{1} << first_slot_bits), shift_(64 - first_slot_bits), keys_{{0, long_word_mark}} {}

WordTable::Key WordTable::key_of(std::string_view word) {
  if (word.size() > max_short_word) return {std::hash<std::string_view>{}(word), long_word_mark};
  std::array<char, sizeof(Key)> padded{};
  return short_key({padded.data(), word.copy(padded.data(), word.size())});
}

std::uint32_t WordTable::probe(Key key, std::string_view long_word) const {
  for (std::size_t at = home_of(key); slots_[at] != 0; at = (at + 1) & (slots_.size() - 1)) {
    const std::uint32_t entry = slots_[at] & ~crowded;
    if (keys_[entry].low != key.low || keys_[entry].high != key.high) continue;
    if (key.high != long_word_mark || word(entry - 1) == long_word) return entry - 1;
  }
  return none;
}

void WordTable::place(std::uint32_t entry) {
  const std::size_t home = home_of(keys_[entry]);
  std::size_t at = home;
  while (slots_[at] != 0) at = (at + 1) & (slots_.size() - 1);
  slots_[at] = entry;
  if (at != home) slots_[home] |= crowded;
}

std::uint32_t WordTable::add(std::string_view word) {
  const Key key = key_of(word);
  if (const std::uint32_t id = probe(key, word); id != none) return id;
  if (keys_.size() == crowded) throw std::overflow_error("more than 2^31 distinct words");

  const auto entry = static_cast<std::uint32_t>(keys_.size());
  keys_.push_back(key);
  text_ += word;
  starts_.push_back(text_.size());

  // Few slots are crowded where most are empty, and a small table can afford more empty ones.
  const std::size_t slots_per_word = slots_.size() < (1U << 16) ? 8 : 4;
  if (keys_.size() * slots_per_word > slots_.size()) {
    slots_.assign(slots_.size() * 2, 0);
    --shift_;
    for (std::uint32_t old = 1; old < entry; ++old) place(old);
  }
  place(entry);
  return entry - 1;
}

}  // namespace cbmon
