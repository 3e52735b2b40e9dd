#pragma once

#include "host/engine/options.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// Throws std::runtime_error, saying why, unless the back end is there and passes a small known-answer
/// check against the CPU.
void require_usable(Backend backend);

/// The back end for a job, never `automatic`. That takes the GPU only if it is usable and the job is
/// large enough to gain from it. One that the user named must be usable.
[[nodiscard]] Backend choose_backend(const RuleSet& rules, const EngineOptions& options);

}  // namespace cbmon
