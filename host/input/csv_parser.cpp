#include "host/input/csv_parser.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "host/input/csv.hpp"
#include "host/input/strings.hpp"

namespace cbmon {
namespace {

class CsvParser final : public Parser {
 public:
  CsvParser(const Layout& layout, const Fields& fields) : layout_(layout) {
    record_.cells.resize(fields.names.size());
  }

  void start(std::string_view text) override {
    rows_ = CsvRows(text, layout_.delimiter);
    all_utf8_ = simdjson::validate_utf8(text);
  }

  const RawRecord* next() override {
    do {
      if (!rows_.next()) return nullptr;
    } while (rows_.is_empty_row() || repeats_header());
    record_.text = rows_.row();
    record_.line = rows_.line();
    record_.all_columns = rows_.cells();
    record_.problem.clear();
    if (fits_header()) {
      pick_cells();
    } else {
      record_.problem =
          fmt::format("{} cells where the header has {}", rows_.cells().size(), layout_.field_names.size());
    }
    return &record_;
  }

  [[nodiscard]] std::size_t lines() const override { return rows_.lines(); }

 private:
  /// As where files were joined end to end, each perhaps with its byte-order mark.
  [[nodiscard]] bool repeats_header() const {
    const std::vector<std::string>& names = layout_.field_names;
    const std::vector<std::string_view>& cells = rows_.cells();
    if (names.size() < 2 || cells.size() < names.size()) return false;
    for (std::size_t column = names.size() - 1; column > 0; --column) {
      if (trim(cells[column]) != names[column]) return false;
    }
    return trim(cells[0]) == names[0] || cells[0].starts_with("\uFEFF");
  }

  /// A row with too few cells may be cut off, and in one with too many they have shifted.
  [[nodiscard]] bool fits_header() const {
    const std::span<const std::string_view> cells = rows_.cells();
    const std::size_t width = layout_.field_names.size();
    return cells.size() >= width && std::ranges::all_of(cells.subspan(width), [](std::string_view cell) {
             return trim(cell).empty();
           });
  }

  void pick_cells() {
    for (std::size_t field = 0; field < layout_.columns.size(); ++field) {
      const std::size_t column = layout_.columns[field];
      if (column == Layout::no_column) continue;
      const std::string_view text = trim(rows_.cells()[column]);
      if (!all_utf8_ && !simdjson::validate_utf8(text)) record_.problem = not_utf8;
      record_.cells[field].set(text, FieldText::Kind::text);
    }
  }

  const Layout& layout_;
  CsvRows rows_{{}, ','};
  bool all_utf8_ = true;
  RawRecord record_;
};

}  // namespace

std::unique_ptr<Parser> make_csv_parser(const Layout& layout, const Fields& fields) {
  return std::make_unique<CsvParser>(layout, fields);
}

}  // namespace cbmon
