#pragma once

#include <cstdio>

namespace cbmon {

bool is_terminal(std::FILE* stream);
/// Whether it is a terminal that takes escape sequences.
bool is_smart_terminal(std::FILE* stream);
/// Whether it is that, and NO_COLOR is unset or empty.
bool wants_colour(std::FILE* stream);

}  // namespace cbmon
