#include "host/input/survey.hpp"

#include <fmt/core.h>

#include "cbmon/error.hpp"
#include "host/input/json_parser.hpp"
#include "host/input/limits.hpp"
#include "host/input/strings.hpp"
#include "host/input/times.hpp"

namespace cbmon {
namespace {

constexpr std::size_t usual_records = 500;
constexpr std::size_t records_for_names = 50;
constexpr std::size_t max_number_search_bytes = std::size_t{1} << 20;

}  // namespace

Survey::Survey(const Schema& schema, const Fields& fields, Layout& layout)
    : schema_(schema), fields_(fields), layout_(layout) {}

void Survey::Marks::count(std::string_view text) {
  const DecimalMark mark = decimal_mark_of(trim(text));
  point |= mark == DecimalMark::point;
  comma |= mark == DecimalMark::comma;
}

bool Survey::wants_more() const {
  const bool dates_open = !ambiguous_date_.empty() && layout_.day_order == DayOrder::unknown;
  const bool numbers_open = has_ambiguous_number_ && !used_marks_.any();
  return (records_ < usual_records && bytes_ < max_number_search_bytes) ||
         (numbers_open && bytes_ < max_number_search_bytes) || (dates_open && bytes_ < max_date_search_bytes);
}

void Survey::look_at(std::string_view text, std::size_t first_line) {
  const auto parser = make_parser(layout_, fields_);
  parser->start(text);
  const std::size_t bytes_before = bytes_;
  while (const RawRecord* record = parser->next()) {
    bytes_ = bytes_before + (record->text.data() - text.data());
    if (!wants_more()) return;
    if (layout_.format != Layout::Format::csv && records_ < records_for_names) {
      add_json_field_names(record->text, layout_.field_names);
    }
    ++records_;
    if (!record->problem.empty()) continue;
    look_at_date(*record, first_line + record->line);
    if (bytes_ < max_number_search_bytes) look_at_numbers(*record);
  }
  bytes_ = bytes_before + text.size();
}

void Survey::look_at_date(const RawRecord& record, std::size_t line) {
  if (fields_.time.empty() || !schema_.time_format.empty() || layout_.day_order != DayOrder::unknown) return;
  std::string joined;
  const std::string_view time = time_text(record.cells, fields_, joined);
  layout_.day_order = day_order_of(time);
  // A date such as 01/01 is no problem itself, but those after it will be.
  if (ambiguous_date_.empty() || !is_ambiguous_date(ambiguous_date_)) {
    if (!has_day_order(time)) return;
    ambiguous_date_ = time;
    ambiguous_date_line_ = line;
  }
}

void Survey::look_at_numbers(const RawRecord& record) {
  if (fields_.numbers.empty() && fields_.compared.empty()) return;
  for (const auto* used : {&fields_.numbers, &fields_.compared}) {
    for (const std::size_t field : *used) {
      const FieldText& cell = record.cells[field];
      if (cell.kind != FieldText::Kind::text) continue;
      used_marks_.count(cell.text);
      has_ambiguous_number_ |= is_ambiguous_number(trim(cell.text));
    }
  }
  if (used_marks_.any()) return;
  for (const std::string_view cell : record.all_columns) other_marks_.count(cell);
}

void Survey::finish() {
  if (layout_.day_order == DayOrder::unknown && is_ambiguous_date(ambiguous_date_)) {
    throw UsageError(
        fmt::format("{}:{}: {}", layout_.name, ambiguous_date_line_,
                    TimeParser(schema_).explain(ambiguous_date_, ParsedTime::Status::ambiguous)));
  }
  const Marks& marks = used_marks_.any() ? used_marks_ : other_marks_;
  if (marks.point != marks.comma)
    layout_.decimal_mark = marks.point ? DecimalMark::point : DecimalMark::comma;
}

}  // namespace cbmon
