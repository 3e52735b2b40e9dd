#pragma once

#include <vector>

#include "host/rules/names.hpp"
#include "host/rules/rules.hpp"
#include "host/rules/syntax.hpp"

namespace cbmon {

// These give meaning to the parts of an expression that are about keywords. They throw Mistake.

/// `"oil"`
Keyword compile_keyword(const Syntax& syntax, Names names);
/// `"keywords.txt"`
std::vector<Keyword> compile_keyword_file(const Syntax& syntax, Names names);

/// Whether this is a call of `correlation` on keywords rather than on fields.
bool is_keyword_correlation(const Syntax& syntax);
/// The pairs of such a call.
PairSet compile_pairs(const Syntax& correlation, Names names);

}  // namespace cbmon
