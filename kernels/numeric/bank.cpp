#include "kernels/numeric/bank.hpp"

#include "kernels/cpu/executor.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/numeric/bank_on.hpp"

namespace cbmon {

CBMON_DECLARE_DEVICE(std::unique_ptr<NumericBank> make_numeric_bank(NumericShape);)

std::unique_ptr<NumericBank> make_numeric_bank(Backend backend, NumericShape shape) {
  CBMON_RETURN_IF_DEVICE(backend, make_numeric_bank(shape))
  return std::make_unique<NumericBankOn<CpuExecutor>>(shape);
}

}  // namespace cbmon
