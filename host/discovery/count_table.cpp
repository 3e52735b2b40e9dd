#include "host/discovery/count_table.hpp"

#include <span>
#include <utility>

namespace cbmon {

void CountTable::shrink() {
  unsigned bits = bits_;
  while (bits > smallest_bits && 32 * size_ < std::size_t{1} << bits) --bits;
  if (bits != bits_) resize(bits);
}

void CountTable::resize(unsigned bits) {
  auto memory = std::make_unique<HostMemory>();
  memory->grow(sizeof(Entry) << bits);
  const std::span<const Entry> old(slots_, slots_ == nullptr ? 0 : mask_ + 1);
  slots_ = static_cast<Entry*>(memory->data());
  bits_ = bits;
  mask_ = (std::size_t{1} << bits) - 1;
  for (const Entry& entry : old) {
    if (entry.records != 0) slots_[place(entry.key)] = entry;
  }
  memory_ = std::move(memory);
}

}  // namespace cbmon
