#pragma once

#include <string>
#include <vector>

namespace cbmon {

/// Lines of ASCII cells in columns, the first aligned left and the others right. The last cell of a row
/// that is shorter than the first is a remark, and runs on.
std::string align_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace cbmon
