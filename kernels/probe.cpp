#include "kernels/probe.hpp"

#include "kernels/cpu/executor.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/probe_on.hpp"

namespace cbmon {

CBMON_DECLARE_DEVICE(DeviceInfo describe_device(); double copy_bandwidth();)

DeviceInfo describe(Backend backend) {
  CBMON_RETURN_IF_DEVICE(backend, describe_device())
  return {std::string(name_of(vector_unit())), host_memory_bytes()};
}

double measure_copy_bandwidth(Backend backend) {
  CBMON_RETURN_IF_DEVICE(backend, copy_bandwidth())
  return copy_bandwidth_on<CpuExecutor>();
}

}  // namespace cbmon
