#pragma once

#include <cstddef>

namespace cbmon {

/// A longer record is left out, and never held in memory whole.
inline constexpr std::size_t max_record_bytes = std::size_t{16} << 20;
/// How deeply the JSON of a field that the rules use may nest.
inline constexpr int max_nesting = 64;
/// A record with a number of this magnitude or more is left out.
inline constexpr double max_magnitude = 1e30;
/// Times lie in the years [first_year, last_year], which leaves room in a Time for a window or a tick.
inline constexpr int first_year = 1700;
inline constexpr int last_year = 2249;
/// How far into a CSV file its header may be, in lines.
inline constexpr std::size_t max_title_lines = 200;
/// How far a file is searched for a date that tells day-first from month-first.
inline constexpr std::size_t max_date_search_bytes = std::size_t{256} << 20;
/// The size of a keyword or pair list.
inline constexpr std::size_t max_list_bytes = std::size_t{256} << 20;

}  // namespace cbmon
