#pragma once

#include "host/rules/rules.hpp"
#include "host/run/kept_input.hpp"
#include "host/trending/keywords.hpp"

namespace cbmon {

/// The words whose use jumps at some time. The records that the rule sees are cut into periods as long as its
/// window. A word rises if, in one of them, it is in half of `min_together` records, and has three times the
/// share of all words that it had in the last four periods with records.
///
/// The input must have been read before, and the window must be in time.
[[nodiscard]] WordSet rising_words(KeptInput& input, const Rule& rule);

}  // namespace cbmon
