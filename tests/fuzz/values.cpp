// The first line is a keyword and a time format; the rest is a text, a number and a time.

#include <cmath>

#include "cbmon/error.hpp"
#include "host/input/limits.hpp"
#include "host/input/numbers.hpp"
#include "host/input/times.hpp"
#include "host/text/bytes.hpp"
#include "host/text/keyword.hpp"
#include "host/text/matcher.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace cbmon {
namespace {

bool matches(Matcher& matcher, const std::string& text) {
  const std::string padded = text + std::string(text_padding, 'a');
  return !matcher.match({padded.data(), text.size()}).empty();
}

void try_keyword(const std::string& keyword, const std::string& text) {
  const std::vector<std::string> list{normalize_keyword(keyword)};
  const Keywords keywords(list, false);
  Matcher matcher(keywords);
  require(matches(matcher, keyword), "a keyword matches itself");
  if (!is_utf8(text)) return;
  require(matches(matcher, text) == matches(matcher, fold_text(text)), "folding twice changes nothing");
}

void try_time(const std::string& format, const std::string& text) {
  Schema schema;
  schema.time_format = format;
  TimeParser parser(schema);
  const ParsedTime parsed = parser.parse(text, DayOrder::unknown);
  require(parsed.status != ParsedTime::Status::ok || !text.empty() || !format.empty(), "nothing is no time");
}

void try_number(const std::string& text) {
  const NumberParser parser({});
  for (const DecimalMark mark : {DecimalMark::unknown, DecimalMark::point, DecimalMark::comma}) {
    const Number number = parser.parse(text, mark);
    require(number.status == Number::Status::ok ? std::abs(number.value) < max_magnitude
                                                : std::isnan(number.value),
            "a number is within the limit, or else NaN");
  }
}

void try_values(std::string_view input) {
  const std::string first(input.substr(0, input.find('\n')));
  const std::string rest(input.substr(input.find('\n') + 1));
  try_number(rest);
  try_time("", rest);
  try {
    try_keyword(first, rest);
    try_time(first, rest);
  } catch (const UsageError&) {
    return;
  }
}

}  // namespace
}  // namespace cbmon

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cbmon::try_values(cbmon::as_text(data, size));
  return 0;
}
