#include "host/input/times.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <optional>

#include "cbmon/error.hpp"
#include "host/input/limits.hpp"
#include "host/input/strings.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

namespace chrono = std::chrono;
using Status = ParsedTime::Status;

constexpr Time second = 1'000'000'000;
constexpr ParsedTime out_of_range{0, Status::out_of_range};

constexpr std::int64_t seconds_at(chrono::year_month_day day) {
  return chrono::sys_seconds(chrono::sys_days(day)).time_since_epoch().count();
}

bool occurs_twice(const cctz::time_zone::civil_lookup& lookup) {
  return lookup.kind == cctz::time_zone::civil_lookup::REPEATED;
}

ParsedTime checked(std::int64_t seconds, Time nanoseconds, bool twice = false) {
  constexpr std::int64_t first = seconds_at(chrono::year(first_year) / 1 / 1);
  constexpr std::int64_t end = seconds_at(chrono::year(last_year + 1) / 1 / 1);
  if (seconds < first || seconds >= end) return out_of_range;
  return {seconds * second + nanoseconds, Status::ok, twice};
}

/// Takes the digits after a decimal mark, and returns that share of `unit`.
Time take_fraction(std::string_view& text, Time unit) {
  Time fraction = 0;
  for (text.remove_prefix(1); !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    unit /= 10;
    fraction += unit * (text[0] - '0');
  }
  return fraction;
}

/// The number in two digits, or one too large for any part of a time.
unsigned two_digits(std::string_view text, std::size_t at) {
  constexpr unsigned invalid = 100;
  const auto tens = static_cast<unsigned>(text[at] - '0');
  const auto ones = static_cast<unsigned>(text[at + 1] - '0');
  return tens <= 9 && ones <= 9 ? tens * 10 + ones : invalid;
}

/// The seconds east of UTC in Z, +hh, +hhmm or +hh:mm.
[[gnu::always_inline]] inline std::optional<int> parse_offset(std::string_view text) {
  if (text == "Z" || text == "z") return 0;
  const bool fits = text.size() == 3 || text.size() == 5 || (text.size() == 6 && text[3] == ':');
  if (!fits || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const unsigned hours = two_digits(text, 1);
  const unsigned minutes = text.size() == 3 ? 0 : two_digits(text, text.size() - 2);
  if (hours > 23 || minutes > 59) return std::nullopt;
  return (text[0] == '-' ? -60 : 60) * static_cast<int>(hours * 60 + minutes);
}

/// A Unix time, whose size tells its unit. Whole part and fraction are read apart, as a double would round
/// nanoseconds.
ParsedTime parse_unix(std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0) text.remove_prefix(1);
  std::uint64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error == std::errc::invalid_argument) return {};
  text.remove_prefix(end - text.data());

  const Time unit = whole < 100'000'000'000           ? second
                    : whole < 100'000'000'000'000     ? 1'000'000
                    : whole < 100'000'000'000'000'000 ? 1'000
                                                      : 1;
  const bool decimal_comma = text.starts_with(',') && (whole >= 1000 || text.size() != 4);
  const Time fraction = text.starts_with('.') || decimal_comma ? take_fraction(text, unit) : 0;
  if (!text.empty()) return {};
  if (error == std::errc::result_out_of_range) return out_of_range;
  if (unit == second) return checked(sign * static_cast<std::int64_t>(whole), sign * fraction);
  const auto per_second = static_cast<std::uint64_t>(second / unit);
  return checked(sign * static_cast<std::int64_t>(whole / per_second),
                 sign * (static_cast<Time>(whole % per_second) * unit + fraction));
}

/// A Unix time with an exponent, as programs write a double.
ParsedTime parse_scientific(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  if (text.empty() || fast_float::from_chars(text.data(), end, value).ptr != end || !std::isfinite(value))
    return {};
  return parse_unix(fmt::format("{:.6f}", value));
}

cctz::time_zone load_zone(const std::string& name) {
  if (const auto offset = parse_offset(name)) return cctz::fixed_time_zone(chrono::seconds(*offset));
  cctz::time_zone zone;
  if (name == "localtime" || !cctz::load_time_zone(name, &zone)) {
    throw UsageError(fmt::format("time_zone \"{}\" is not known; use a name such as Europe/Rome, or +01:00",
                                 excerpt(name)));
  }
  return zone;
}

}  // namespace

TimeParser::TimeParser(const Schema& schema) : user_format_(schema.time_format) {
  if (!user_format_.empty() && user_format_ != "%s") format_ = cctz_format(user_format_);
  if (!schema.time_zone.empty()) zone_ = load_zone(schema.time_zone);
  has_zone_ = zone_ != cctz::utc_time_zone();
}

ParsedTime TimeParser::parse(std::string_view text, DayOrder order) {
  if (format_.empty()) {
    const bool like_iso = text.size() > 4 && text[4] == '-';
    const ParsedTime time = like_iso ? parse_iso(text) : parse_unix(text);
    if (time.status != Status::unreadable) return time;
  }
  if (text != last_text_ || order != last_order_) {
    last_text_ = text;
    last_order_ = order;
    last_time_ = parse_other(text, order);
  }
  return last_time_;
}

/// The full form alone, YYYY-MM-DDThh:mm:ss, for which cctz would take longer than all else that is done
/// with a record.
ParsedTime TimeParser::parse_iso(std::string_view text) const {
  constexpr std::size_t size = 19;
  if (text.size() < size || text[7] != '-' || (ascii_lower(text[10]) != 't' && text[10] != ' ') ||
      text[13] != ':' || text[16] != ':') {
    return {};
  }
  const unsigned century = two_digits(text, 0);
  const unsigned year = two_digits(text, 2);
  const chrono::year_month_day day(chrono::year(static_cast<int>(century * 100 + year)),
                                   chrono::month(two_digits(text, 5)), chrono::day(two_digits(text, 8)));
  const unsigned hour = two_digits(text, 11);
  const unsigned minute = two_digits(text, 14);
  const unsigned seconds = two_digits(text, 17);
  if (century > 99 || year > 99 || !day.ok() || hour > 23 || minute > 59 || seconds > 59) return {};
  const std::int64_t local = seconds_at(day) + (hour * 60 + minute) * 60 + seconds;

  text.remove_prefix(size);
  const Time fraction = text.starts_with('.') || text.starts_with(',') ? take_fraction(text, second) : 0;
  if (text.empty()) {
    if (!has_zone_) return checked(local, fraction);
    const auto lookup = zone_.lookup(cctz::civil_second() + local);
    return checked(lookup.pre.time_since_epoch().count(), fraction, occurs_twice(lookup));
  }
  const auto offset = parse_offset(text);
  return offset ? checked(local - *offset, fraction) : ParsedTime{};
}

ParsedTime TimeParser::parse_other(std::string_view text, DayOrder order) const {
  constexpr std::size_t max_time_bytes = 200;
  if (text.size() > max_time_bytes) return {};
  if (text.starts_with('[') && text.ends_with(']') && !format_.starts_with('[')) {
    text = text.substr(1, text.size() - 2);  // as in web logs
  }
  const bool wants_offset = format_.empty() || format_.ends_with("%Ez");
  const std::string input = wants_offset ? with_zone_as_offset(text) : std::string(text);

  const std::string* format = &format_;
  if (format_.empty()) {
    if (order == DayOrder::unknown) {
      if (is_ambiguous_date(text)) return {0, Status::ambiguous};
      order = day_order_of(text);
    }
    format = usual_time_format(input, order == DayOrder::month_first);
    if (format == nullptr) return parse_scientific(text);
  }
  // In microseconds every year of four digits fits.
  cctz::time_point<chrono::microseconds> time;
  if (!cctz::parse(*format, input, zone_, &time)) return {};
  const auto seconds = chrono::floor<chrono::seconds>(time);
  const bool is_local = has_zone_ && format->find("%Ez") == std::string::npos;
  return checked(seconds.time_since_epoch().count(), chrono::nanoseconds(time - seconds).count(),
                 is_local && occurs_twice(zone_.lookup(cctz::convert(seconds, zone_))));
}

std::string TimeParser::explain(std::string_view text, Status status) const {
  const std::string time = fmt::format("the time \"{}\"", excerpt(text));
  if (status == Status::out_of_range) {
    return fmt::format("{} is outside the years {} to {}", time, first_year, last_year);
  }
  if (status == Status::ambiguous) {
    return time + R"( may have the day or the month first; set time_format, such as "%d/%m/%Y %H:%M")";
  }
  if (!format_.empty()) return fmt::format("{} does not fit time_format \"{}\"", time, excerpt(user_format_));
  return time + " is not a valid time in a known form; if it is right, set time_format";
}

}  // namespace cbmon
