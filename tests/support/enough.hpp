#pragma once

#include <cstdlib>

namespace cbmon::testing {

/// What a random test's count of alerts or the like must exceed, to show that it met the cases that it is
/// about. `usual` suits its usual seeds, and says nothing of a number that CBMON_SEEDS asks for.
template <class Count>
Count enough(Count usual) {
  return std::getenv("CBMON_SEEDS") == nullptr ? usual : 0;
}

}  // namespace cbmon::testing
