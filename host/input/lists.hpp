#pragma once

#include <cstddef>
#include <string>
#include <vector>

// The small files that rules refer to, as people save them: with any line ends, a byte-order mark or
// compression. Both functions throw UsageError, naming file and line, for a file that cannot be read or is
// not UTF-8.

namespace cbmon {

struct ListRow {
  std::size_t line = 0;            ///< from 1
  std::vector<std::string> cells;  ///< unquoted and trimmed; the last is never empty
};

/// The rows of a CSV file that are not empty. Its delimiter is the one, of comma, semicolon, tab and bar,
/// that splits the most rows.
[[nodiscard]] std::vector<ListRow> read_csv_rows(const std::string& path);

/// The lines of a file that are not blank, each as one cell.
[[nodiscard]] std::vector<ListRow> read_lines(const std::string& path);

}  // namespace cbmon
