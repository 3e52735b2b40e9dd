#include "host/input/json_values.hpp"

#include "host/input/strings.hpp"

namespace cbmon {
namespace {

bool is_between_values(char c) { return is_blank(c) || c == ',' || c == '[' || c == ']'; }

/// The closing quote. A string cannot span lines, so one that is left open spoils no more than its own.
std::size_t end_of_string(std::string_view text, std::size_t open) {
  std::size_t at = open + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return at;
}

}  // namespace

std::string_view next_json_value(std::string_view text, std::size_t at) {
  while (at < text.size() && is_between_values(text[at])) ++at;
  std::size_t end = at;
  for (std::size_t depth = 0; end < text.size(); ++end) {
    const char c = text[end];
    if (c == '"') {
      end = end_of_string(text, end);
    } else if (c == '{') {
      ++depth;
    } else if (depth == 0) {
      if (is_between_values(c)) break;
    } else if (c == '}' && --depth == 0) {
      return text.substr(at, end + 1 - at);
    }
  }
  return text.substr(at, end - at);
}

std::size_t whole_json_values(std::string_view text) {
  for (std::size_t at = 0;;) {
    const std::string_view value = next_json_value(text, at);
    const std::size_t start = value.data() - text.data();
    at = start + value.size();
    if (at == text.size()) return start;
  }
}

}  // namespace cbmon
