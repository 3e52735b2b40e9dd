#include "kernels/device/executor.cuh"
#include "kernels/pairs/bank_on.hpp"

namespace cbmon::CBMON_DEVICE_NAMESPACE {

std::unique_ptr<PairBank> make_pair_bank(const PairIndex& index, std::span<const PairCondition> conditions) {
  return std::make_unique<PairBankOn<DeviceExecutor>>(index, conditions);
}

}  // namespace cbmon::CBMON_DEVICE_NAMESPACE
