#include "host/input/lists.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/input/csv.hpp"
#include "host/input/limits.hpp"
#include "host/input/source.hpp"
#include "host/input/strings.hpp"
#include "host/text/bytes.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

class ListFile {
 public:
  explicit ListFile(const std::string& path) : name_(display_name(path)) {
    const auto source = open_source(path);
    std::string block(64 << 10, '\0');
    while (const std::size_t size = source->read(block)) {
      bytes_.append(block, 0, size);
      if (bytes_.size() > max_list_bytes) {
        throw UsageError(
            fmt::format("{} is past the limit of {} MiB for a list", name_, max_list_bytes >> 20));
      }
    }
    if (!source->damage().empty()) throw UsageError(fmt::format("{}: {}", name_, source->damage()));
    if (bytes_.find('\n') == std::string::npos) std::ranges::replace(bytes_, '\r', '\n');
    bytes_.append(text_padding, '\0');
  }

  [[nodiscard]] std::size_t rows_split_by(char delimiter) const {
    std::size_t count = 0;
    for (CsvRows rows(text(), delimiter); rows.next();) {
      if (rows.cells().size() > 1 && !trim(rows.cells()[1]).empty()) ++count;
    }
    return count;
  }

  [[nodiscard]] std::vector<ListRow> rows(char delimiter) const {
    std::vector<ListRow> list;
    for (CsvRows rows(text(), delimiter); rows.next();) {
      if (!is_utf8(rows.row()) || rows.row().find('\0') != std::string_view::npos) {
        throw UsageError(
            fmt::format("{}:{}: not valid UTF-8; save the file as UTF-8", name_, rows.line() + 1));
      }
      if (rows.is_empty_row()) continue;
      ListRow& row = list.emplace_back();
      row.line = rows.line() + 1;
      for (const std::string_view cell : rows.cells()) row.cells.emplace_back(trim(cell));
      while (row.cells.back().empty()) row.cells.pop_back();
    }
    return list;
  }

 private:
  [[nodiscard]] std::string_view text() const { return {bytes_.data(), bytes_.size() - text_padding}; }

  std::string name_;
  std::string bytes_;
};

}  // namespace

std::vector<ListRow> read_csv_rows(const std::string& path) {
  const ListFile file(path);
  std::array<std::size_t, csv_delimiters.size()> splits{};
  std::ranges::transform(csv_delimiters, splits.begin(), [&](char c) { return file.rows_split_by(c); });
  return file.rows(csv_delimiters[std::ranges::max_element(splits) - splits.begin()]);
}

std::vector<ListRow> read_lines(const std::string& path) {
  // As a CSV file of one column, which is how a spreadsheet saves a list: it quotes "1,000".
  return ListFile(path).rows('\0');
}

}  // namespace cbmon
