#pragma once

#include "host/protocol/group.hpp"

namespace cbmon {

/// The groups that run all of a run's rules.
[[nodiscard]] Groups make_groups(Run& run);

}  // namespace cbmon
