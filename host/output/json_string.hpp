#pragma once

#include <string>
#include <string_view>

namespace cbmon {

/// Appends UTF-8 `text` in quotes, escaped for JSON.
void append_json_string(std::string& json, std::string_view text);

}  // namespace cbmon
