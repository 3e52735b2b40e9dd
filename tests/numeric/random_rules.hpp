#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/numeric/brute_force.hpp"

namespace cbmon::testing {

/// A rules file over the known functions, with every kind of window and every key.
std::string random_rules(std::uint32_t seed);

/// Fails the test unless the alerts are those of `brute_force`.
void expect_same(const std::vector<Alert>& found, const std::vector<Alert>& expected);

}  // namespace cbmon::testing
