#include "kernels/device/executor.cuh"
#include "kernels/numeric/bank_on.hpp"

namespace cbmon::CBMON_DEVICE_NAMESPACE {

std::unique_ptr<NumericBank> make_numeric_bank(NumericShape shape) {
  return std::make_unique<NumericBankOn<DeviceExecutor>>(shape);
}

}  // namespace cbmon::CBMON_DEVICE_NAMESPACE
