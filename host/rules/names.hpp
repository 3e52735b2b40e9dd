#pragma once

#include "host/rules/keyword_lists.hpp"
#include "host/rules/schema_builder.hpp"

namespace cbmon {

/// What the keywords, fields and file names of an expression are resolved against.
struct Names {
  SchemaBuilder& schema;
  KeywordLists& lists;
};

}  // namespace cbmon
