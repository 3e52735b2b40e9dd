#include "kernels/cpu/vector_unit.hpp"

#include <algorithm>

namespace cbmon {
namespace {

VectorUnit detect() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    return VectorUnit::avx512;
  }
  if (__builtin_cpu_supports("avx2")) return VectorUnit::avx2;
#endif
  return VectorUnit::baseline;
}

VectorUnit& chosen() {
  static VectorUnit unit = detect();
  return unit;
}

}  // namespace

VectorUnit vector_unit() { return chosen(); }

void limit_vector_unit(VectorUnit widest) { chosen() = std::min(widest, detect()); }

std::string_view name_of(VectorUnit unit) {
  switch (unit) {
    case VectorUnit::avx512:
      return "AVX-512";
    case VectorUnit::avx2:
      return "AVX2";
    default:
      return "128-bit vectors";
  }
}

}  // namespace cbmon
