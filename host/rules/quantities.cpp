#include "host/rules/quantities.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <limits>

#include "host/rules/ascii.hpp"
#include "host/rules/limits.hpp"
#include "host/rules/mistake.hpp"

namespace cbmon {
namespace {

constexpr std::string_view digit_set = "0123456789";
constexpr std::string_view letter_set = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::size_t max_digits = std::numeric_limits<std::int64_t>::digits10;

constexpr Time millisecond = 1'000'000;
constexpr Time second = 1000 * millisecond;
constexpr Time day = 86'400 * second;
constexpr Time longest_duration = max_duration_years * 365 * day;

struct Unit {
  Time length;
  std::string_view symbol;
  std::string_view abbreviation;
  std::string_view word;
};

constexpr std::array<Unit, 7> units{{{365 * day, "y", "yr", "year"},
                                     {7 * day, "w", "wk", "week"},
                                     {day, "d", "day", "day"},
                                     {3600 * second, "h", "hr", "hour"},
                                     {60 * second, "m", "min", "minute"},
                                     {second, "s", "sec", "second"},
                                     {millisecond, "ms", "msec", "millisecond"}}};

template <class Number>
bool read_whole(std::string_view text, Number& number) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

bool take_one_of(std::string_view& text, std::string_view set) {
  if (text.find_first_of(set) != 0) return false;
  text.remove_prefix(1);
  return true;
}

const Unit* find_unit(std::string_view typed) {
  if (typed == "M") return nullptr;  // a month to some, a minute to others
  const std::string name = to_lower(typed);
  const std::string_view singular =
      std::string_view(name).substr(0, name.size() - (name.ends_with('s') ? 1 : 0));
  for (const Unit& unit : units) {
    if (name == unit.symbol || singular == unit.abbreviation || singular == unit.word) return &unit;
  }
  return nullptr;
}

/// `amount` units, in nanoseconds; more than `longest_duration` if it is too long to hold.
Time scale(const Level& amount, Time unit) {
  if (amount.value * static_cast<double>(unit) > 2.0 * longest_duration) return longest_duration + 1;
  __int128_t length = __int128_t{amount.digits} * unit;
  for (int i = 0; i < amount.exponent; ++i) length *= 10;
  for (int i = 0; i > amount.exponent; --i) {
    if (length % (10 * millisecond) != 0) throw Mistake("a duration is a whole number of milliseconds");
    length /= 10;
  }
  return static_cast<Time>(length);
}

}  // namespace

Level parse_level(std::string_view text) {
  std::string_view rest = trim(text);
  const bool percent = rest.ends_with('%');
  if (percent) rest.remove_suffix(1);
  const bool negative = rest.starts_with('-');
  take_one_of(rest, "+-");

  std::string digits(take_while_in(rest, digit_set));
  const std::string_view fraction = take_one_of(rest, ".") ? take_while_in(rest, digit_set) : "";
  digits += fraction;
  std::int16_t power = 0;
  if (digits.empty() || !(rest.empty() || (take_one_of(rest, "eE") && read_whole(rest, power)))) {
    throw Mistake(fmt::format("`{}` is not a number; write it like 0.25, -3 or 1e6", text));
  }

  const std::size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return {};
  const std::size_t end = digits.find_last_not_of('0') + 1;
  if (end - first > max_digits) {
    throw Mistake(fmt::format("`{}` has more than {} significant digits; round it", text, max_digits));
  }
  Level level;
  read_whole(std::string_view(digits).substr(first, end - first), level.digits);
  if (negative) level.digits = -level.digits;
  level.exponent =
      power + static_cast<int>(digits.size() - end) - static_cast<int>(fraction.size()) - (percent ? 2 : 0);
  if (!read_whole(fmt::format("{}e{}", level.digits, level.exponent), level.value)) {
    throw Mistake(fmt::format("`{}` is out of range; use a size between 1e-307 and 1e308", text));
  }
  return level;
}

Level level_of(const Syntax& number) {
  return at_place(number.place, [&] { return parse_level(number.text); });
}

std::int64_t parse_count(std::string_view text) {
  std::string digits(trim(text));
  for (std::size_t end = digits.size(); end > 4 && (digits[end - 4] == ',' || digits[end - 4] == '_');
       end -= 4) {
    digits.erase(end - 4, 1);
  }
  std::int64_t count = 0;
  if (!read_whole(digits, count) || count < 0 || count > max_count) {
    throw Mistake(fmt::format("`{}` is not a whole number from 0 to {}", trim(text), max_count));
  }
  return count;
}

Time parse_duration(std::string_view text) {
  std::string_view rest = trim(text);
  if (rest == "0") return 0;
  Time total = 0;
  Time previous_unit = longest_duration;
  do {
    const std::string_view amount = take_while_in(rest, "0123456789.");
    rest = trim(rest);
    const Unit* unit = find_unit(take_while_in(rest, letter_set));
    rest = trim(rest);
    if (amount.empty() || unit == nullptr || unit->length >= previous_unit) {
      throw Mistake(
          fmt::format("`{}` is not a duration; write it like 30s, 1h30m or 7d, with the units y, w, "
                      "d, h, m, s and ms, largest first",
                      text));
    }
    previous_unit = unit->length;
    const Time part = scale(parse_level(amount), unit->length);
    if (part > longest_duration - total) {
      throw Mistake(fmt::format("`{}` is longer than the limit of {} years", text, max_duration_years));
    }
    total += part;
  } while (!rest.empty());
  return total;
}

Extent parse_extent(std::string_view text) {
  const std::string lower = to_lower(trim(text));
  std::string_view unit = lower;
  const std::string_view count = take_while_in(unit, "0123456789,_. ");
  Extent extent;
  if (unit == "records" || unit == "record") {
    extent = {Extent::Unit::records, parse_count(count)};
  } else if (unit.empty() && !count.empty() && count != "0") {
    throw Mistake(fmt::format("`{0}` needs a unit, as in `{0}s`, `{0}d` or `{0} records`", count));
  } else {
    extent = {Extent::Unit::time, parse_duration(text)};
  }
  if (extent.length == 0) throw Mistake("the length must be more than 0");
  return extent;
}

std::string format_duration(Time duration) {
  std::string text;
  for (const Unit& unit : units) {
    if (unit.length > day || duration < unit.length) continue;
    text += fmt::format("{}{}", duration / unit.length, unit.symbol);
    duration %= unit.length;
  }
  return text.empty() ? "0s" : text;
}

std::string format_extent(const Extent& extent) {
  if (!extent.in_records()) return format_duration(extent.length);
  return fmt::format("{} record{}", extent.length, extent.length == 1 ? "" : "s");
}

}  // namespace cbmon
