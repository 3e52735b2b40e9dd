#pragma once

#include <cstdint>
#include <string_view>

namespace cbmon {

/// The vector instructions that the CPU back end's loops are compiled for. Results do not depend on it.
enum class VectorUnit : std::uint8_t { baseline, avx2, avx512 };

/// The widest unit that this processor has, within the limit.
[[nodiscard]] VectorUnit vector_unit();
/// Lets tests and benchmarks run the narrower loops. Not thread-safe.
void limit_vector_unit(VectorUnit widest);

[[nodiscard]] std::string_view name_of(VectorUnit unit);

}  // namespace cbmon
