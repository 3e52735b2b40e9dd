#pragma once

#include "tests/support/outcome.hpp"

namespace cbmon::testing {

/// Runs the rules apart `trials` times, each with one message damaged as `seed` has it, and returns how many
/// runs were refused. Damage may leave a message well formed, and the alerts are then not checked: the test
/// is that nothing else is thrown and, under the sanitizers, that no memory is misused.
std::uint32_t count_refusals(const RuleSet& rules, const Records& records, const EngineOptions& options,
                             std::uint32_t sites, std::uint32_t seed, std::uint32_t trials);

}  // namespace cbmon::testing
