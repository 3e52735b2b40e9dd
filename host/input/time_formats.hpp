#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Which cctz format reads a date that is neither ISO 8601 nor a number.

namespace cbmon {

/// A file's habit in dates such as 03/04/2024.
enum class DayOrder : std::uint8_t { unknown, day_first, month_first };

/// The format for `text`, going by its shape; null if it has none of the usual ones.
[[nodiscard]] const std::string* usual_time_format(std::string_view text, bool month_first);

/// The user's strptime format as cctz needs it. Throws UsageError for one that cctz would misread.
[[nodiscard]] std::string cctz_format(std::string_view time_format);

/// `text` with an offset in place of the name of a zone at its end, where that name is unambiguous.
[[nodiscard]] std::string with_zone_as_offset(std::string_view text);

/// Whether a date is of the kind that has the day or the month first, in digits.
[[nodiscard]] bool has_day_order(std::string_view text);
/// The order that a date proves; `unknown` if it proves none.
[[nodiscard]] DayOrder day_order_of(std::string_view text);
/// Whether a date means different days under the two orders.
[[nodiscard]] bool is_ambiguous_date(std::string_view text);

}  // namespace cbmon
