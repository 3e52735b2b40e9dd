#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/input/parser.hpp"

namespace cbmon {

/// The field "a.b" is the key "a.b", or the key "b" of the object at "a".
[[nodiscard]] std::unique_ptr<Parser> make_json_parser(const Layout& layout, const Fields& fields);

/// Adds the names of a padded record's fields that are not yet in `names`, up to a few hundred.
void add_json_field_names(std::string_view record, std::vector<std::string>& names);

}  // namespace cbmon
