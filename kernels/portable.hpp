#pragma once

/// Marks a scalar function that the CPU loops and the CUDA kernels share.
#ifdef __CUDACC__
#define CBMON_SHARED __host__ __device__ __forceinline__
#else
#define CBMON_SHARED inline __attribute__((always_inline))
#endif

/// Asks the host compiler to vectorise the loop that follows.
#define CBMON_PRAGMA(text) _Pragma(#text)
#ifdef __CUDACC__
#define CBMON_SIMD(clauses)
#else
#define CBMON_SIMD(clauses) CBMON_PRAGMA(omp simd clauses)
#endif
