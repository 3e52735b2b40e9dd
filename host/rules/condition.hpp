#pragma once

#include <string_view>

#include "host/rules/names.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// The rule that an `expr` alone makes: its text, subject, comparison, threshold and default `min_count`.
/// `0.4 < f` is `f > 0.4`, and `f > g` is `f - g > 0`. Throws Mistake.
Rule compile_condition(std::string_view text, Names names);

}  // namespace cbmon
