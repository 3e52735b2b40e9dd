#pragma once

// What numeric rules should say, worked out with none of the product's logic: at every tick the window is
// picked afresh, and each function is written out by hand in long doubles.

#include <functional>
#include <string>
#include <vector>

#include "tests/numeric/stream.hpp"

namespace cbmon::testing {

struct KnownFunction {
  std::string text;
  std::string fields;  ///< the letters of those that it reads
  double low = 0;      ///< a range of levels that `random_samples` crosses
  double high = 0;
  std::function<long double(const Samples&)> value;  ///< not finite where undefined
};

const std::vector<KnownFunction>& known_functions();

/// The rules' subjects must be known functions.
std::vector<Alert> brute_force(const RuleSet& rules, const Samples& samples);

}  // namespace cbmon::testing
