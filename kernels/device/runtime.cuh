#pragma once

// The few calls that differ between a GPU (nvcc) and its emulation (the host compiler). Everything else
// in a .cu file is the same source for both, in the namespace CBMON_DEVICE_NAMESPACE.

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "kernels/portable.hpp"

#ifdef __CUDACC__
#include "kernels/device/runtime_cuda.cuh"
#else
#include "kernels/device/runtime_emulated.cuh"
#endif
