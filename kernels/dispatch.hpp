#pragma once

#include <stdexcept>

#include "kernels/backend.hpp"

// A .cu file is compiled up to twice: into the namespace on_cuda, and into on_emulator.

/// Declares functions that a .cu file defines.
#define CBMON_DECLARE_DEVICE(...) \
  namespace on_cuda {             \
  __VA_ARGS__                     \
  }                               \
  namespace on_emulator {         \
  __VA_ARGS__                     \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): `call` follows a namespace's name
#ifdef CBMON_HAS_CUDA
#define CBMON_ON_CUDA(call) return on_cuda::call
#else
#define CBMON_ON_CUDA(call) throw std::runtime_error("this cbmon was built without the CUDA Toolkit")
#endif

#ifdef CBMON_HAS_EMULATOR
#define CBMON_ON_EMULATOR(call) return on_emulator::call
#else
#define CBMON_ON_EMULATOR(call) throw std::runtime_error("this cbmon was built without the emulated back end")
#endif
// NOLINTEND(bugprone-macro-parentheses)

/// Returns the result of such a function if `backend` is a device, and otherwise goes on.
#define CBMON_RETURN_IF_DEVICE(backend, call) \
  if ((backend) == Backend::cuda) {           \
    CBMON_ON_CUDA(call);                      \
  }                                           \
  if ((backend) == Backend::emulated) {       \
    CBMON_ON_EMULATOR(call);                  \
  }
