#include "host/output/json_string.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cbmon {

void append_json_string(std::string& json, std::string_view text) {
  // Nearly every keyword needs no escaping, and the library's general path would cost more than the rest
  // of an alert's line.
  const auto is_plain = [](unsigned char byte) { return byte >= ' ' && byte != '"' && byte != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    json.append(1, '"').append(text).append(1, '"');
  } else {
    json += nlohmann::json(text).dump();
  }
}

}  // namespace cbmon
