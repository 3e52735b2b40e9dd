#pragma once

#include <cstddef>
#include <string_view>

#include "host/input/fields.hpp"
#include "host/input/layout.hpp"

namespace cbmon {

struct HeaderEnd {
  std::size_t position = 0;
  std::size_t lines = 0;
};

/// Finds the header in the padded first lines of a CSV file: the row, under any delimiter, that names the
/// most fields. Sets the layout's delimiter, names and columns. Throws UsageError if two columns could be
/// one field.
HeaderEnd read_csv_header(std::string_view text, const Fields& fields, Layout& layout);

}  // namespace cbmon
