#include "kernels/sparse/count_table.hpp"

#include <span>
#include <utility>

namespace cbmon {

void CountTable::shrink() {
  unsigned bits = slots_.bits;
  while (bits > smallest_bits && 32 * size_ < std::size_t{1} << bits) --bits;
  if (bits != slots_.bits) resize(bits);
}

void CountTable::resize(unsigned bits) {
  auto memory = std::make_unique<HostMemory>();
  memory->grow(sizeof(Slot) << bits);
  const std::span<const Slot> old(slots_.at, memory_ ? slots_.size() : 0);
  slots_ = {static_cast<Slot*>(memory->data()), bits};
  for (const Slot& slot : old) {
    if (slot.key != 0) slots_.at[slots_.place(slot.key)] = slot;
  }
  memory_ = std::move(memory);
}

}  // namespace cbmon
