#pragma once

#include <cstddef>
#include <string_view>

// Finds where the records of a JSON array start and end, so that it can be read in pieces. Whether they
// are valid is for the parser to say.

namespace cbmon {

/// The first value from byte `at` on, past any brackets, commas and spaces between values. It runs to the
/// end of `text` if it is not closed, and is empty if there is none.
[[nodiscard]] std::string_view next_json_value(std::string_view text, std::size_t at);

/// The size of the whole values at the start of `text`, of which more may follow.
[[nodiscard]] std::size_t whole_json_values(std::string_view text);

}  // namespace cbmon
