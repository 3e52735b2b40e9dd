#include "host/output/wording.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>

#include "host/text/unicode.hpp"

namespace cbmon {

std::string printable(std::string_view text) { return excerpt(text, text.size()); }

std::string printable_lines(std::string_view text) {
  std::string safe;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    safe += printable(text.substr(0, end)) + '\n';
  }
  return safe + printable(text);
}

std::string format_time(Time time) {
  using namespace std::chrono;
  const sys_time<nanoseconds> instant{nanoseconds(time)};
  const sys_days midnight = floor<days>(instant);
  const year_month_day date(midnight);
  const hh_mm_ss clock(instant - midnight);

  std::string fraction = fmt::format(".{:09}", clock.subseconds().count());
  while (fraction.ends_with("000")) fraction.resize(fraction.size() - 3);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     fraction == "." ? "" : fraction);
}

std::string format_count(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_bytes(double bytes) {
  static constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string format_seconds(double seconds) {
  constexpr std::array units{"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.9995 && unit + 1 < units.size(); ++unit) seconds *= 1000;
  return fmt::format("{:.{}f} {}", seconds, seconds < 9.995 ? 2 : seconds < 99.95 ? 1 : 0, units[unit]);
}

std::string_view describe(Undefined reason) {
  switch (reason) {
    case Undefined::too_few:
      return "fewer records than min_count";
    case Undefined::constant:
      return "the data does not vary";
    default:
      return "the formula has no finite value";
  }
}

}  // namespace cbmon
