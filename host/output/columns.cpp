#include "host/output/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cbmon {

std::string align_columns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    const std::size_t aligned = row.size() < widths.size() ? row.size() - 1 : row.size();
    for (std::size_t column = 0; column < aligned; ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t column = 1; column < row.size(); ++column)
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    text += '\n';
  }
  return text;
}

}  // namespace cbmon
