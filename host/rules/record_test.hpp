#pragma once

#include "host/core/schema.hpp"
#include "host/rules/syntax.hpp"

namespace cbmon {

/// Gives meaning to a `where`, or to the test of a `terms` vector. Throws Mistake.
RecordTest compile_test(const Syntax& syntax);

}  // namespace cbmon
