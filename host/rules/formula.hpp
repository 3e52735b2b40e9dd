#pragma once

#include "host/rules/expression.hpp"
#include "host/rules/names.hpp"
#include "host/rules/syntax.hpp"

namespace cbmon {

/// Gives meaning to arithmetic on statistics of the pooled window. Throws Mistake.
Expression compile_formula(const Syntax& syntax, Names names);

}  // namespace cbmon
