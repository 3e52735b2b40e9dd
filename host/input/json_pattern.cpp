#include "host/input/json_pattern.hpp"

#include <algorithm>
#include <bit>

#include "host/input/strings.hpp"
#include "host/text/bytes.hpp"

namespace cbmon {
namespace {

/// The first byte from `at` on that passes `test`, or else one at or past `end`.
template <class Test>
const char* find_byte(const char* at, const char* end, Test test) {
  constexpr std::size_t width = sizeof(Bytes);
  for (; at < end; at += 2 * width) {
    const std::uint64_t hits = lane_bits(test(load_bytes(at))) | lane_bits(test(load_bytes(at + width)))
                                                                     << width;
    if (hits != 0) return at + std::countr_zero(hits);
  }
  return at;
}

// Bytes are signed, so those outside ASCII are below a space too.
const char* end_of_plain_string(const char* at, const char* end) {
  return find_byte(at, end, [](Bytes b) { return (b == '"') | (b == '\\') | (b < ' '); });
}

const char* end_of_bare_value(const char* at, const char* end) {
  // Setting a bit makes braces of square brackets.
  return find_byte(at, end, [](Bytes b) {
    const Bytes folded = b | 0x20;
    return (b <= ' ') | (b == ',') | (b == ':') | (b == '"') | (b == '\\') | (folded == '{') |
           (folded == '}');
  });
}

}  // namespace

bool read_bare_json(std::string_view token, FieldText& cell) {
  if (token == "null") {
    cell.set(token.substr(0, 0), FieldText::Kind::text);
    return true;
  }
  cell.set(token, FieldText::Kind::number);
  const std::string_view number = token.substr(token.starts_with('-') ? 1 : 0);
  return (!number.empty() && is_digit(number[0])) || token == "true" || token == "false" || token == "NaN" ||
         number == "Infinity";
}

void JsonPattern::learn(std::string_view line, const std::vector<FieldText>& cells) {
  const char* const end = line.data() + line.size();
  std::vector<Step> steps;
  std::size_t fields_found = 0;
  std::size_t done = 0;
  for (const char* at = line.data(); at < end;) {
    const bool is_string = *at == '"';
    const char* const value = is_string ? at + 1 : at;
    const char* const value_end = is_string ? end_of_plain_string(value, end) : end_of_bare_value(value, end);
    if (value_end >= end || (is_string && *value_end != '"') || *value_end == '\\') return;
    at = is_string || value_end == value ? value_end + 1 : value_end;
    const bool is_value = is_string ? !trim({at, end}).starts_with(':') : value_end != value;
    if (!is_value) continue;

    Step& step = steps.emplace_back(Step{done, value - line.data() - done, is_string, {}});
    const std::string_view token(value, value_end);
    const auto cell = std::ranges::find(cells, value, [](const FieldText& c) { return c.text.data(); });
    if (cell != cells.end()) {
      if (cell->text.size() != token.size() && token != "null") return;
      step.field = cell - cells.begin();
      ++fields_found;
    }
    done = value_end - line.data();
  }
  std::vector<std::size_t> absent_fields;
  for (std::size_t field = 0; field < cells.size(); ++field) {
    if (cells[field].kind == FieldText::Kind::absent) absent_fields.push_back(field);
  }
  if (fields_found + absent_fields.size() != cells.size()) return;

  line_.assign(line).append(1 + text_padding, '\n');
  steps_ = std::move(steps);
  last_ = {done, line.size() + 1 - done, false, {}};
  absent_fields_ = std::move(absent_fields);
}

inline bool JsonPattern::skip(const Step& step, const char*& at, const char* end) const {
  if (end - at < static_cast<std::ptrdiff_t>(step.size)) return false;
  const char* const expected = line_.data() + step.start;
  const char* const found = at;
  at += step.size;
  if (step.size > sizeof(Bytes)) return std::equal(found, at, expected);
  const std::uint64_t differences = ~lane_bits(load_bytes(found) == load_bytes(expected));
  return static_cast<std::size_t>(std::countr_zero(differences)) >= step.size;
}

std::size_t JsonPattern::match(std::string_view text, std::vector<FieldText>& cells) const {
  if (steps_.empty()) return 0;
  const char* at = text.data();
  const char* const end = at + text.size();
  FieldText unused;
  for (const Step& step : steps_) {
    if (!skip(step, at, end)) return 0;
    const char* const value = at;
    at = step.is_string ? end_of_plain_string(at, end) : end_of_bare_value(at, end);
    if (at >= end) return 0;
    FieldText& cell = step.field ? cells[*step.field] : unused;
    if (step.is_string) {
      cell.set({value, at}, FieldText::Kind::text);
    } else if (!read_bare_json({value, at}, cell)) {
      return 0;
    }
  }
  if (!skip(last_, at, end)) return 0;
  for (const std::size_t field : absent_fields_) cells[field] = {};
  return at - text.data() - 1;
}

}  // namespace cbmon
