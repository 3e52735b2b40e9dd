#include <gtest/gtest.h>

#include "tests/auto_pairs/streams.hpp"
#include "tests/support/enough.hpp"
#include "tests/support/mutation.hpp"

namespace cbmon::testing {
namespace {

TEST(Malformed, ReportsOrdersAndCatchUpsAreReadOrRefused) {
  std::uint32_t refused = 0;
  for (std::uint32_t seed = 0; seed < seeds(30); ++seed) {
    auto [rules, records] = calm_scenario(seed);
    if (rules.every.in_records()) continue;
    Records start;
    start.append(records, 0, std::min<std::size_t>(records.size(), 4000));
    refused += count_refusals(rules, start, {}, 1 + seed % 4, seed, 40);
  }
  EXPECT_GT(refused, enough(300U));
}

}  // namespace
}  // namespace cbmon::testing
