#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "host/input/numbers.hpp"
#include "host/input/time_formats.hpp"

namespace cbmon {

/// How one file is written. It is learned from the file's start, and fixed before threads share the rest.
struct Layout {
  enum class Format : std::uint8_t {
    json_lines,
    json_values,  ///< objects that may span lines, in an array or one after another
    csv,
  };
  static constexpr std::size_t no_column = ~std::size_t{0};

  std::string name;       ///< for messages
  std::string node_name;  ///< of records that name no node
  Format format = Format::json_lines;
  DecimalMark decimal_mark = DecimalMark::unknown;
  DayOrder day_order = DayOrder::unknown;
  std::vector<std::string> field_names;  ///< a CSV file's header, or the keys of the first JSON records

  char delimiter = ',';
  std::vector<std::size_t> columns;  ///< of each of the Fields, in a CSV file
};

}  // namespace cbmon
