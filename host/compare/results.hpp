#pragma once

#include <string>

#include "host/compare/compare.hpp"

namespace cbmon {

/// A table for people, with what its columns mean.
[[nodiscard]] std::string comparison_table(const ProtocolComparison& comparison);

/// A JSON array of each row's `--stats` object, with the comparison's further figures.
[[nodiscard]] std::string comparison_json(const ProtocolComparison& comparison);

}  // namespace cbmon
