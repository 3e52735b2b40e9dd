#pragma once

#include <fmt/core.h>

#include <string>

#include "cbmon/error.hpp"
#include "host/rules/load.hpp"

namespace cbmon {

/// A rules file whose one rule, on lines 4 and 5, has this expression and then `more` lines.
inline std::string rule_file(std::string_view expression, std::string_view more = "") {
  return fmt::format("window: 7d\nevery: 1h\nrules:\n  - alert: A\n    expr: {}\n    {}\n", expression, more);
}

/// The message with which `load` is refused.
template <class Load>
std::string refusal_from(Load load) {
  try {
    load();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(accepted)";
}

inline std::string refusal_of(const std::string& yaml, const std::string& folder = "") {
  return refusal_from([&] { return parse_rules(yaml, folder, "r.yaml"); });
}

/// Something typed, and a part of what it should lead to.
struct Example {
  std::string typed;
  std::string expected;
};

}  // namespace cbmon
