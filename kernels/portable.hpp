#pragma once

/// Marks a scalar function that the CPU loops and the CUDA kernels share.
#ifdef __CUDACC__
#define CBMON_SHARED __host__ __device__ __forceinline__
#else
#define CBMON_SHARED inline __attribute__((always_inline))
#endif

/// Goes before a short loop over lanes. GCC vectorises such a loop only if it has not unrolled it first.
#ifdef __CUDACC__
#define CBMON_LANE_LOOP
#else
#define CBMON_LANE_LOOP _Pragma("GCC unroll 1")
#endif
