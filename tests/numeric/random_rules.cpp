#include "tests/numeric/random_rules.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace cbmon::testing {
namespace {

// The levels have too many digits for a value to equal one.
std::string random_rule(std::mt19937& random, int index, bool timed) {
  const KnownFunction& function = known_functions()[random() % known_functions().size()];
  const double width = function.high - function.low;
  const double level = function.low + std::uniform_real_distribution(-0.2, 1.2)(random) * width;
  const bool upward = random() % 2 == 0;
  std::string rule = fmt::format("- alert: R{}\n  expr: '{} {} {:.13f}'\n", index, function.text,
                                 upward ? ">" : "<=", level);
  if (random() % 3 == 0) rule += fmt::format("  clear: {:.13f}\n", level + (upward ? -0.1 : 0.1) * width);
  if (random() % 4 == 0) rule += fmt::format("  min_count: {}\n", 1 + random() % 40);
  if (random() % 5 == 0) rule += "  where: lang == \"en\"\n";
  if (random() % 5 == 0)
    rule += fmt::format("  window: {} records\n", 1 + random() % 30);
  else if (timed && random() % 3 == 0)
    rule += fmt::format("  window: {}s\n", 4 * (1 + random() % 20));
  if (timed && random() % 4 == 0) rule += "  for: 10s\n";
  if (timed && random() % 4 == 0) rule += "  keep_firing_for: 12s\n";
  return rule;
}

}  // namespace

std::string random_rules(std::uint32_t seed) {
  std::mt19937 random(seed);
  const bool timed = random() % 3 != 0;
  std::string yaml = timed ? "every: 4s\n" : fmt::format("every: {} records\n", 1 + random() % 20);
  if (timed && random() % 2 == 0) {
    yaml += fmt::format("window: {}s\n", 4 * (1 + random() % 30));
  } else {
    yaml += fmt::format("window: {} records\n", random() % 3 == 0 ? 1 : 1 + random() % 40);
  }
  yaml += "rules:\n";
  const int count = random() % 2 == 0 ? 1 : static_cast<int>(2 + random() % 3);
  for (int index = 0; index < count; ++index) yaml += random_rule(random, index, timed);
  const auto in_records = [](const Rule& rule) { return rule.window.in_records(); };
  if (timed && random() % 2 == 0 && std::ranges::any_of(rules_from(yaml).rules, in_records))
    yaml += "max_age: 30s\n";
  return yaml;
}

void expect_same(const std::vector<Alert>& found, const std::vector<Alert>& expected) {
  const auto facts = [](const Alert& alert) {
    return std::tuple(alert.tick, alert.rule, alert.firing, alert.records, alert.value.has_value());
  };
  for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) {
    ASSERT_EQ(facts(found[i]), facts(expected[i])) << "alert " << i;
    const double value = expected[i].value.value_or(0);
    ASSERT_NEAR(found[i].value.value_or(0), value, 1e-9 * (1 + std::abs(value))) << "alert " << i;
  }
  ASSERT_EQ(found.size(), expected.size());
}

}  // namespace cbmon::testing
