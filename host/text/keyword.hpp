#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

/// The canonical form of a keyword, as Schema::keywords holds it: keywords with equal forms match the
/// same text. It is folded (see fold_text) and trimmed, and each run of spaces and hyphens is one space.
/// Throws UsageError, whose message gives the cause but no place, if nothing is left to match or the
/// bytes are not UTF-8.
[[nodiscard]] std::string normalize_keyword(std::string_view keyword);

/// The ids of keywords such as "new york", which are no words of the stream.
[[nodiscard]] std::vector<std::uint32_t> phrases_of(const std::vector<std::string>& keywords);

}  // namespace cbmon
