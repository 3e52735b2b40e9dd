#pragma once

#include <cstddef>
#include <cstdint>

namespace cbmon {

inline constexpr std::size_t max_rules_bytes = std::size_t{4} << 20;
inline constexpr std::size_t max_expression_depth = 200;
inline constexpr std::size_t max_expression_parts = 100'000;
inline constexpr std::uint64_t max_conditions = 250'000'000;
inline constexpr std::size_t max_terms = 50'000;
inline constexpr std::size_t max_pca_fields = 64;
inline constexpr std::int64_t max_duration_years = 100;
inline constexpr std::int64_t max_count = 2'000'000'000;  ///< records in a window or tick, and `min_count`

}  // namespace cbmon
