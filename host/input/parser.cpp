#include "host/input/parser.hpp"

#include "host/input/csv.hpp"
#include "host/input/csv_parser.hpp"
#include "host/input/json_parser.hpp"
#include "host/input/json_values.hpp"

namespace cbmon {

std::unique_ptr<Parser> make_parser(const Layout& layout, const Fields& fields) {
  return layout.format == Layout::Format::csv ? make_csv_parser(layout, fields)
                                              : make_json_parser(layout, fields);
}

std::size_t whole_records(std::string_view text, const Layout& layout) {
  if (layout.format == Layout::Format::csv) return whole_csv_rows(text, layout.delimiter);
  if (layout.format == Layout::Format::json_values) return whole_json_values(text);
  return text.rfind('\n') + 1;
}

}  // namespace cbmon
