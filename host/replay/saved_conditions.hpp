#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "host/alerts/book.hpp"
#include "host/core/spelling.hpp"
#include "host/state/snapshot.hpp"

// An engine names a pair by the ids of its words, and a saved state by their text.

namespace cbmon {

/// Adds each condition to its rule.
void save_conditions(const ConditionStates& states, const Spelling& spelling, std::vector<SavedRule>& rules);

/// Adds the conditions of `saved`, which is now `rule` and has this index.
void load_conditions(const SavedRule& saved, const Rule& rule, std::size_t index,
                     const std::function<std::uint32_t(std::string_view)>& word_id, ConditionStates& states);

}  // namespace cbmon
