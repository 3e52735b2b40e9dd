#pragma once

#include <string>
#include <string_view>

#include "host/input/strings.hpp"

namespace cbmon {

// For the words of the rules language, which are ASCII whatever the locale.

inline std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

/// Removes the leading characters of `text` that are in `set`, and returns them.
constexpr std::string_view take_while_in(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace cbmon
