#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

/// A file's habit. It matters only for a number that can be read both ways, such as 1,234.
enum class DecimalMark : std::uint8_t { unknown, point, comma };

struct Number {
  enum class Status : std::uint8_t {
    ok,
    missing,     ///< empty, NA, null, NaN, infinity, or one of the user's spellings
    word,        ///< other text without a digit
    unreadable,  ///< has digits, but is no number
    ambiguous,
    too_large,
  };

  double value;  ///< NaN unless `ok`
  Status status;
};

/// Reads numbers as people write them, the same in every locale: with a decimal point or comma, grouped
/// thousands or an exponent. `true` and `false` are 1 and 0.
class NumberParser {
 public:
  /// `missing` as in Schema::missing; one that is a number stands for every way to write it.
  explicit NumberParser(std::vector<std::string> missing);

  [[nodiscard]] Number parse(std::string_view text, DecimalMark mark) const;

 private:
  [[nodiscard]] Number parse_unusual(std::string_view text, DecimalMark mark) const;
  [[nodiscard]] Number checked(double value) const;

  std::vector<std::string> missing_texts_;
  std::vector<double> missing_values_;
};

/// The decimal mark that `text` proves, if it is a number that can be read in one way only.
[[nodiscard]] DecimalMark decimal_mark_of(std::string_view text);
/// Whether `text` is a number whose value depends on the decimal mark.
[[nodiscard]] bool is_ambiguous_number(std::string_view text);

}  // namespace cbmon
