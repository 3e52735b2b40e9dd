#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

/// A self-contained HTML page that shows `figures`, which is JSON, in the way of `command`: "run",
/// "compare" or "bench". The inputs are named in its heading, and the notes at its foot.
[[nodiscard]] std::string report_page(std::string_view command, const std::vector<std::string>& inputs,
                                      std::string_view figures, const std::vector<std::string>& notes = {});

/// How many bytes of a page this JSON takes.
[[nodiscard]] std::size_t size_in_page(std::string_view json);

/// Users' text as a page shows it: valid UTF-8 without control characters, and cut if it is very long.
[[nodiscard]] std::string shown_text(std::string_view text);

}  // namespace cbmon
