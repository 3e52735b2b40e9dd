#include "kernels/device/executor.cuh"
#include "kernels/probe_on.hpp"

namespace cbmon::CBMON_DEVICE_NAMESPACE {

DeviceInfo describe_device() { return {device_name(), free_device_bytes()}; }

double copy_bandwidth() { return copy_bandwidth_on<DeviceExecutor>(); }

}  // namespace cbmon::CBMON_DEVICE_NAMESPACE
