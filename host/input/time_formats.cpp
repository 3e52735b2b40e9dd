#include "host/input/time_formats.hpp"

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cbmon/error.hpp"
#include "host/input/strings.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

using Replacement = std::pair<std::string_view, std::string_view>;

bool is_letter(char c) { return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z'; }

/// `text` with 9 for each run of digits, a for each run of letters and one space for each run of those.
/// A first run of four digits is Y and one of eight is D, since only that tells the year's place.
std::string shape_of(std::string_view text) {
  std::string shape;
  for (const char c : text) {
    const char kind = is_digit(c) ? '9' : is_letter(c) ? 'a' : c == '+' ? '-' : c;
    if (!shape.ends_with(kind)) shape += kind;
  }
  const auto first_digits = std::ranges::find_if_not(text, is_digit) - text.begin();
  if (first_digits == 4) shape[0] = 'Y';
  if (first_digits == 8) shape[0] = 'D';
  return shape;
}

struct Format {
  std::string day_first;
  std::string month_first;
};

std::vector<std::string> usual_formats() {
  std::vector<std::string> formats{"%E4Y-%m", "%E4Y %m", "%a %b %d %H:%M:%E*S %E4Y",
                                   "%a %b %d %H:%M:%E*S %Ez %E4Y"};
  std::vector<std::string> clocks{""};
  for (const std::string clock :
       {" %H:%M:%E*S", " %H:%M", ", %H:%M:%E*S", ", %H:%M", "T%H:%M:%E*S", "T%H:%M", ":%H:%M:%E*S",
        " %I:%M:%E*S %p", " %I:%M %p", ", %I:%M:%E*S %p", ", %I:%M %p"}) {
    for (const char* zone : {"", "%Ez", " %Ez"}) clocks.push_back(clock + zone);
  }
  clocks.insert(clocks.end(), {"T%H%M%E*S", "T%H%M%E*S%Ez", " %H.%M.%S", " %H %M %E*S", " %H %M", " %H"});
  for (const char* date :
       {"%E4Y-%m-%d", "%E4Y/%m/%d", "%E4Y.%m.%d", "%E4Y %m %d", "%E4Y%m%d", "%d/%m/%E4Y", "%d.%m.%E4Y",
        "%d-%m-%E4Y", "%d %m %E4Y", "%d %b %E4Y", "%d-%b-%E4Y", "%d/%b/%E4Y", "%b %d, %E4Y", "%b %d %E4Y",
        "%a, %d %b %E4Y", "%a %d %b %E4Y", "%a, %b %d, %E4Y"}) {
    for (const std::string& clock : clocks) formats.push_back(date + clock);
  }
  return formats;
}

/// A format's shapes are learned by writing times with it: with and without a fraction of a second, and
/// with and without a colon in the offset.
std::unordered_map<std::string, Format> formats_by_shape() {
  using std::chrono::milliseconds;
  std::unordered_map<std::string, Format> formats;
  for (const std::string& day_first : usual_formats()) {
    Format format{day_first, day_first};
    if (day_first.starts_with("%d") && day_first[4] == 'm')
      std::swap(format.month_first[1], format.month_first[4]);
    for (const milliseconds sample : {milliseconds(0), milliseconds(500)}) {
      std::string text =
          cctz::format(day_first, cctz::time_point<milliseconds>(sample), cctz::utc_time_zone());
      formats.emplace(shape_of(text), format);
      const std::size_t offset = text.find("+00:00");
      if (offset != std::string::npos) formats.emplace(shape_of(text.erase(offset + 3, 1)), format);
    }
  }
  return formats;
}

/// The first two numbers of a date that ends with a year of four digits.
std::optional<std::pair<int, int>> day_and_month(std::string_view text) {
  std::array<int, 2> numbers{};
  for (int& number : numbers) {
    const std::size_t size = text.find_first_of("/.- ");
    if (size == 0 || size > 2 ||
        std::from_chars(text.data(), text.data() + size, number).ptr != text.data() + size) {
      return std::nullopt;
    }
    text.remove_prefix(size + 1);
  }
  if (std::ranges::find_if_not(text, is_digit) - text.begin() != 4) return std::nullopt;
  return std::pair(numbers[0], numbers[1]);
}

constexpr int months = 12;

}  // namespace

const std::string* usual_time_format(std::string_view text, bool month_first) {
  static const auto formats = formats_by_shape();
  const auto found = formats.find(shape_of(text));
  if (found == formats.end()) return nullptr;
  return month_first ? &found->second.month_first : &found->second.day_first;
}

std::string cctz_format(std::string_view time_format) {
  // cctz's %Y takes any number of digits, its %Z skips the zone, and it lacks Python's %f.
  constexpr std::array<Replacement, 8> replacements{{{"%S.%f", "%E*S"},
                                                     {"%f", "%E*f"},
                                                     {"%S", "%E*S"},
                                                     {"%Y", "%E4Y"},
                                                     {"%F", "%E4Y-%m-%d"},
                                                     {"%T", "%H:%M:%E*S"},
                                                     {"%z", "%Ez"},
                                                     {"%Z", "%Ez"}}};
  constexpr std::string_view other_directives = "aAbBdDehHImMpRy%";
  const auto refuse = [&](std::string_view cause) {
    return UsageError(
        fmt::format("time_format \"{}\" {}; write it as for strptime, such as \"%d/%m/%Y %H:%M:%S\"",
                    excerpt(time_format), cause));
  };
  if (time_format.find('%') == std::string_view::npos) throw refuse("has no % directive");

  std::string format;
  for (std::string_view rest = time_format; !rest.empty();) {
    const auto* found =
        std::ranges::find_if(replacements, [&](const auto& r) { return rest.starts_with(r.first); });
    if (found != replacements.end()) {
      format += found->second;
      rest.remove_prefix(found->first.size());
      continue;
    }
    const std::string_view next = rest.substr(0, rest[0] == '%' ? 2 : 1);
    if (next[0] == '%' && (next.size() == 1 || other_directives.find(next[1]) == std::string_view::npos)) {
      throw refuse(fmt::format("has {}, which is not supported", excerpt(next)));
    }
    format += next;
    rest.remove_prefix(next.size());
  }
  return format;
}

std::string with_zone_as_offset(std::string_view text) {
  constexpr std::array<Replacement, 4> universal{
      {{"Z", "+0000"}, {"UTC", "+0000"}, {"GMT", "+0000"}, {"UT", "+0000"}}};
  // RFC 2822 fixes these. In other dates CST may as well be China's.
  constexpr std::array<Replacement, 8> american{{{"EST", "-0500"},
                                                 {"EDT", "-0400"},
                                                 {"CST", "-0600"},
                                                 {"CDT", "-0500"},
                                                 {"MST", "-0700"},
                                                 {"MDT", "-0600"},
                                                 {"PST", "-0800"},
                                                 {"PDT", "-0700"}}};
  if (text.ends_with(')')) text = trim(text.substr(0, text.rfind('(')));  // "+0100 (CET)"
  const std::size_t start = std::find_if_not(text.rbegin(), text.rend(), is_letter).base() - text.begin();
  const std::string rest(text.substr(0, start));
  for (const auto& [name, offset] : universal) {
    if (text.substr(start) == name) return rest + std::string(offset);
  }
  for (const auto& [name, offset] : american) {
    if (text.substr(start) == name && shape_of(rest).find("9 a 9 9:9") != std::string::npos) {
      return rest + std::string(offset);
    }
  }
  return std::string(text);
}

bool has_day_order(std::string_view text) { return day_and_month(text).has_value(); }

DayOrder day_order_of(std::string_view text) {
  const auto numbers = day_and_month(text);
  if (!numbers || (numbers->first > months) == (numbers->second > months)) return DayOrder::unknown;
  return numbers->first > months ? DayOrder::day_first : DayOrder::month_first;
}

bool is_ambiguous_date(std::string_view text) {
  const auto numbers = day_and_month(text);
  return numbers && numbers->first != numbers->second && std::max(numbers->first, numbers->second) <= months;
}

}  // namespace cbmon
