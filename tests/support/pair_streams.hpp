#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "host/core/records.hpp"
#include "host/rules/rules.hpp"

namespace cbmon::testing {

inline constexpr Time second = 1'000'000'000;
inline constexpr Extent one_second{Extent::Unit::time, second};

/// How many seeds a test tries: `usual`, unless CBMON_SEEDS asks for a longer search.
std::uint32_t seeds(std::uint32_t usual);

constexpr Extent seconds(std::int64_t count) { return {Extent::Unit::time, count * second}; }

/// hundredths / 100, as if typed.
Level hundredths(int hundredths);

/// A rule on every pair of the keywords 0 to `keywords` - 1, which are spelled k0, k1, ...
Rule all_pairs_rule(std::uint32_t keywords, Comparison comparison, int level_in_hundredths, Extent window);

/// A set without rules yet, whose schema has these keywords and one test.
RuleSet rule_set(std::uint32_t keywords, Extent every);

void add_record(Records& records, Time time, std::uint32_t node, std::vector<std::uint32_t> words,
                bool passes = true);

/// Rules and a stream, both drawn from a seed: skewed and late nodes, bursts, gaps, keywords from rare to
/// ever-present, ties, and every key that a pair rule can have.
struct Scenario {
  RuleSet rules;
  Records records;
};
Scenario random_scenario(std::uint32_t seed);

}  // namespace cbmon::testing
