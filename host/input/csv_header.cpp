#include "host/input/csv_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "cbmon/error.hpp"
#include "host/input/csv.hpp"
#include "host/input/limits.hpp"
#include "host/input/strings.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

/// A name without its case and stray spaces.
std::string loose_name(std::string_view name) {
  return std::string(trim(is_utf8(name) ? fold_text(name) : std::string(name)));
}

struct Candidate {
  /// Of rows that name as many fields, a wider one is less likely a title. If no row names any, the first
  /// with several cells is the best guess for the message that will follow.
  [[nodiscard]] std::tuple<std::size_t, std::size_t, std::ptrdiff_t, std::size_t> rank() const {
    const std::size_t breadth = fields_named > 0 ? width : std::min<std::size_t>(width, 2);
    return {fields_named, breadth, -static_cast<std::ptrdiff_t>(end.lines), width};
  }

  std::size_t fields_named = 0;
  std::size_t width = 0;
  char delimiter = ',';
  std::vector<std::string> names;
  HeaderEnd end;
};

Candidate best_header(std::string_view text, const Fields& fields) {
  constexpr std::size_t max_name_bytes = 256;
  std::set<std::string> wanted;
  for (const std::string& name : fields.names) wanted.insert(loose_name(name));

  Candidate best;
  for (const char delimiter : csv_delimiters) {
    for (CsvRows rows(text, delimiter); rows.lines() < max_title_lines && rows.next();) {
      if (rows.is_empty_row()) continue;
      std::set<std::string> named;
      for (const std::string_view cell : rows.cells()) {
        if (cell.size() > max_name_bytes) continue;
        if (std::string name = loose_name(cell); wanted.contains(name)) named.insert(std::move(name));
      }
      Candidate row{named.size(), rows.cells().size(), delimiter, {}, {rows.position(), rows.lines()}};
      if (row.rank() <= best.rank()) continue;
      best = std::move(row);
      for (const std::string_view cell : rows.cells()) best.names.emplace_back(trim(cell));
    }
  }
  return best;
}

/// The column that is spelled exactly as the field, or else loosely.
std::size_t column_of(const std::string& field, const Layout& layout,
                      const std::vector<std::string>& loose_names, std::size_t line) {
  const bool exact = std::ranges::count(layout.field_names, field) > 0;
  const std::vector<std::string>& names = exact ? layout.field_names : loose_names;
  const std::string name = exact ? field : loose_name(field);
  if (std::ranges::count(names, name) > 1) {
    throw UsageError(fmt::format("{}:{}: several columns are named \"{}\"; rename all but one", layout.name,
                                 line, excerpt(field)));
  }
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? Layout::no_column : found - names.begin();
}

}  // namespace

HeaderEnd read_csv_header(std::string_view text, const Fields& fields, Layout& layout) {
  Candidate header = best_header(text, fields);
  // In a file of one column, a comma is a part of the cell.
  layout.delimiter = header.width == 1 ? '\0' : header.delimiter;
  layout.field_names = std::move(header.names);
  while (!layout.field_names.empty() && layout.field_names.back().empty()) layout.field_names.pop_back();

  std::vector<std::string> loose_names(layout.field_names.size());
  std::ranges::transform(layout.field_names, loose_names.begin(), loose_name);
  for (const std::string& field : fields.names) {
    layout.columns.push_back(column_of(field, layout, loose_names, header.end.lines));
  }
  return header.end;
}

}  // namespace cbmon
