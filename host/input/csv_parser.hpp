#pragma once

#include <memory>

#include "host/input/parser.hpp"

namespace cbmon {

/// Reads the rows below the header. Empty rows and repeats of the header are no records.
[[nodiscard]] std::unique_ptr<Parser> make_csv_parser(const Layout& layout, const Fields& fields);

}  // namespace cbmon
