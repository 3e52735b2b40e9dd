#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/rules/rules.hpp"
#include "host/rules/syntax.hpp"

namespace cbmon {

// The parsers throw Mistake.

/// "0.4", "-1e3" or "5%".
Level parse_level(std::string_view text);
/// Likewise of a number in an expression, where a fault has a place.
Level level_of(const Syntax& number);
/// A whole number from 0 to `max_count`: "5000" or "5,000".
std::int64_t parse_count(std::string_view text);
/// "1h30m", "7 days", "1.5h" or "0".
Time parse_duration(std::string_view text);
/// A positive duration, or "100 records".
Extent parse_extent(std::string_view text);

/// The shortest forms that the parsers read back, such as "1d12h" and "1 record".
std::string format_duration(Time duration);
std::string format_extent(const Extent& extent);

}  // namespace cbmon
