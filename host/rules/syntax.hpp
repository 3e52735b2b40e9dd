#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/rules/mistake.hpp"

namespace cbmon {

/// An `expr` or a `where` as it was typed, before any name has a meaning.
struct Syntax {
  enum class Kind : std::uint8_t {
    number,
    string,
    name,
    list,       ///< `[args...]`
    call,       ///< `text(args...)`
    operation,  ///< `text` is one of + - * / ^ > >= < <= == != in and or not, with one or two `args`
  };

  Kind kind = Kind::number;
  std::string text;  ///< without quotes
  Place place;       ///< of the literal, name, bracket or operator
  std::vector<Syntax> args;
  std::size_t depth = 1;

  [[nodiscard]] bool is_operation(std::string_view symbol) const {
    return kind == Kind::operation && text == symbol;
  }
  [[nodiscard]] bool is_call(std::string_view name) const { return kind == Kind::call && text == name; }
};

/// A sign before a number becomes part of the number. Throws Mistake.
Syntax parse_syntax(std::string_view text);

}  // namespace cbmon
