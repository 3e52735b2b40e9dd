#pragma once

#include "kernels/backend.hpp"

namespace cbmon {

/// Runs every step of a small pair bank on `backend` and on the CPU, and says whether all results are equal.
[[nodiscard]] bool agrees_with_cpu(Backend backend);

}  // namespace cbmon
