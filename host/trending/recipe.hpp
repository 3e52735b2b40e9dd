#pragma once

#include <cstdint>
#include <string>

#include "host/rules/load.hpp"
#include "host/run/kept_input.hpp"

namespace cbmon {

/// What the recipe for trending pairs is fitted to.
struct InputShape {
  std::uint64_t records = 0;
  std::uint64_t nodes = 0;
  Time span = 0;           ///< without the first and the last hundredth of the records, which may be strays
  double text_length = 0;  ///< the distinct words in the record that a word is in, on average
};

/// Reads the input through.
[[nodiscard]] InputShape measure_shape(KeptInput& input);

/// The rule that finds trending pairs, with whatever `typed` leaves open chosen to suit the input. A default
/// shape gives the plain recipe. An `unless_before` of 0 turns that key off. Throws UsageError.
[[nodiscard]] InlineRules trending_recipe(InlineRules typed, const std::string& threshold,
                                          const InputShape& shape);

/// Whether only `rising_words` should be watched. In long texts, ordinary words go together simply because
/// the longest records have them all.
[[nodiscard]] bool suits_rising_words(const Rule& rule, const InputShape& shape);

/// Those of a recipe's settings that are fitted, as the options that would give them.
[[nodiscard]] std::string describe_recipe(const InlineRules& recipe);

}  // namespace cbmon
