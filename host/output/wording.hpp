#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cbmon/alert.hpp"
#include "host/core/records.hpp"

namespace cbmon {

// None of these depends on the machine's locale or time zone.

/// Users' text with control characters and invalid bytes written as \xNN, so that it cannot act on a
/// terminal.
std::string printable(std::string_view text);
/// The same, but line breaks stay.
std::string printable_lines(std::string_view text);

/// "1987-03-02T06:00:00Z", with a fraction only where there is one.
std::string format_time(Time time);
/// "1,234,567"
std::string format_count(std::uint64_t count);
/// "1 node" and "1,024 nodes"
std::string count_of(std::uint64_t count, std::string_view noun);
/// "512 B" and "1.23 MB"
std::string format_bytes(double bytes);
/// "812 us" and "1.23 s"
std::string format_seconds(double seconds);

/// Why a condition has no value.
std::string_view describe(Undefined reason);

}  // namespace cbmon
