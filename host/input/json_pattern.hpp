#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/input/fields.hpp"

namespace cbmon {

/// Sets `cell` to a JSON value that is not a string, an array or an object; false if `token` is none.
/// Numbers stay text, which keeps every digit of a time and lets in the NaN that Python writes.
[[nodiscard]] bool read_bare_json(std::string_view token, FieldText& cell);

/// A line of JSON with its values cut out.
///
/// The lines of a log differ in little but their values, and comparing one with the last that the JSON
/// library parsed takes a quarter of the time of parsing it. Whatever differs in another way, or has an
/// escape or a byte outside ASCII, does not match and is left to the library.
class JsonPattern {
 public:
  /// Takes the pattern of a padded line, without its newline, that parsed into `cells`. Keeps the old one
  /// if those are not all plain parts of the line.
  void learn(std::string_view line, const std::vector<FieldText>& cells);

  /// If padded `text` starts with a line of this pattern, sets the cells and returns the line's size without
  /// its newline. Otherwise returns 0.
  std::size_t match(std::string_view text, std::vector<FieldText>& cells) const;

 private:
  /// Bytes that must be there as they are, and the value that follows them.
  struct Step {
    std::size_t start = 0;  ///< in `line_`
    std::size_t size = 0;
    bool is_string = false;
    std::optional<std::size_t> field;
  };

  [[nodiscard]] bool skip(const Step& step, const char*& at, const char* end) const;

  std::string line_;  ///< with its newline, and padded
  std::vector<Step> steps_;
  Step last_;  ///< which no value follows
  std::vector<std::size_t> absent_fields_;
};

}  // namespace cbmon
