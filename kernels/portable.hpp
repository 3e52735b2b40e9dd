#pragma once

/// Marks a scalar function that the CPU loops and the CUDA kernels share.
#ifdef __CUDACC__
#define CBMON_SHARED __host__ __device__ __forceinline__
#else
#define CBMON_SHARED inline __attribute__((always_inline))
#endif
