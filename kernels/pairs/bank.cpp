#include "kernels/pairs/bank.hpp"

#include "kernels/cpu/executor.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/pairs/bank_on.hpp"

namespace cbmon {

CBMON_DECLARE_DEVICE(std::unique_ptr<PairBank> make_pair_bank(const PairIndex&,
                                                              std::span<const PairCondition>);)

std::unique_ptr<PairBank> make_pair_bank(Backend backend, const PairIndex& index,
                                         std::span<const PairCondition> conditions) {
  CBMON_RETURN_IF_DEVICE(backend, make_pair_bank(index, conditions))
  return std::make_unique<PairBankOn<CpuExecutor>>(index, conditions);
}

std::size_t pair_bank_bytes(std::size_t nodes, std::size_t counters, std::size_t conditions) {
  const std::size_t tiles = (nodes + tile_nodes - 1) / tile_nodes;
  const std::size_t words_a_tile = (counters + 4 * conditions) * tile_nodes + conditions;
  return tiles * words_a_tile * sizeof(std::uint32_t) +
         conditions * (sizeof(PairZone) + sizeof(PairCondition));
}

}  // namespace cbmon
