#include "host/input/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "host/input/limits.hpp"
#include "host/input/strings.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

constexpr Number no_number(Number::Status status) {
  return {std::numeric_limits<double>::quiet_NaN(), status};
}

bool parse_plain(std::string_view text, double& value) {
  const char* const end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  return result.ptr == end && result.ec != std::errc::invalid_argument;
}

/// The size of the thousands separator with which `text` starts, or 0.
std::size_t separator_size(std::string_view text, char decimal_mark) {
  const std::string_view other_mark = decimal_mark == '.' ? "," : ".";
  for (const std::string_view separator : {other_mark, {" "}, {"'"}, {"\u2019"}, {"\u00A0"}, {"\u202F"}}) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// Accountants put a loss in brackets, or its minus last.
double take_sign(std::string_view& text) {
  using Marks = std::pair<std::string_view, std::string_view>;
  for (const auto& [before, after] : {Marks{"-", ""}, {"\u2212", ""}, {"+", ""}, {"(", ")"}, {"", "-"}}) {
    if (!text.starts_with(before) || !text.ends_with(after)) continue;
    text = text.substr(before.size(), text.size() - before.size() - after.size());
    return before == "+" ? 1 : -1;
  }
  return 1;
}

/// The value of `text` under one decimal mark, if its thousands are grouped as they should be.
std::optional<double> parse_with_mark(std::string_view text, char decimal_mark) {
  const double sign = take_sign(text);
  std::string plain(take_digits(text));
  if (plain.empty() && !text.starts_with(decimal_mark)) return std::nullopt;
  if (!plain.empty() && plain.size() <= 3 && plain[0] != '0') {
    while (const std::size_t size = separator_size(text, decimal_mark)) {
      text.remove_prefix(size);
      const std::string_view group = take_digits(text);
      if (group.size() != 3) return std::nullopt;
      plain += group;
    }
  }
  if (text.starts_with(decimal_mark)) {
    plain += '.';
    text.remove_prefix(1);
  } else if (text.starts_with('.')) {
    return std::nullopt;
  }
  plain += text;
  double value = 0;
  if (!parse_plain(plain, value)) return std::nullopt;
  return sign * value;
}

bool is_usual_missing(std::string_view text) {
  constexpr std::array<std::string_view, 17> spellings{"",    "na",   "n/a", "#n/a",     "<na>",  "null",
                                                       "\\n", "none", "nil", "-",        "--",    "?",
                                                       ".",   "nan",  "inf", "infinity", "\u2014"};
  if (text.size() > 2 && (text[0] == '-' || text[0] == '+')) text.remove_prefix(1);
  return std::ranges::any_of(spellings, [&](std::string_view spelling) { return spells(text, spelling); });
}

}  // namespace

NumberParser::NumberParser(std::vector<std::string> missing) : missing_texts_(std::move(missing)) {
  for (const std::string& text : missing_texts_) {
    if (const auto value = parse_with_mark(text, '.')) missing_values_.push_back(*value);
  }
}

inline Number NumberParser::checked(double value) const {
  for (const double missing : missing_values_) {
    if (value == missing) return no_number(Number::Status::missing);
  }
  if (std::abs(value) >= max_magnitude) return no_number(Number::Status::too_large);
  return {value, Number::Status::ok};
}

Number NumberParser::parse(std::string_view text, DecimalMark mark) const {
  if (text.empty()) return no_number(Number::Status::missing);
  double value = 0;
  if (mark != DecimalMark::comma && parse_plain(text, value) && std::isfinite(value)) return checked(value);
  return parse_unusual(trim(text), mark);
}

Number NumberParser::parse_unusual(std::string_view text, DecimalMark mark) const {
  if (std::ranges::find(missing_texts_, text) != missing_texts_.end())
    return no_number(Number::Status::missing);
  std::string plain;
  if (std::ranges::any_of(text, [](char c) { return static_cast<signed char>(c) < 0; })) {
    plain = with_plain_digits(text);
    text = trim(plain);
  }
  const bool is_spreadsheet_error = text.starts_with('#') && text.ends_with('!');
  if (is_spreadsheet_error || std::ranges::none_of(text, is_digit)) {
    if (spells(text, "true") || spells(text, "false")) return checked(spells(text, "true") ? 1 : 0);
    return no_number(is_usual_missing(text) ? Number::Status::missing : Number::Status::word);
  }
  if (mark == DecimalMark::unknown && is_ambiguous_number(text) && text.find(',') != std::string_view::npos) {
    return no_number(Number::Status::ambiguous);
  }
  for (const char decimal_mark : std::string_view(mark == DecimalMark::comma ? ",." : ".,")) {
    if (const auto value = parse_with_mark(text, decimal_mark)) return checked(*value);
  }
  return no_number(Number::Status::unreadable);
}

DecimalMark decimal_mark_of(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return DecimalMark::unknown;
  const bool with_point = parse_with_mark(text, '.').has_value();
  const bool with_comma = parse_with_mark(text, ',').has_value();
  if (with_point == with_comma) return DecimalMark::unknown;
  return with_point ? DecimalMark::point : DecimalMark::comma;
}

bool is_ambiguous_number(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return false;
  return parse_with_mark(text, '.') && parse_with_mark(text, ',');
}

}  // namespace cbmon
