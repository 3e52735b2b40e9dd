#pragma once

#include <functional>

#include "host/wire/bytes.hpp"
#include "tests/support/outcome.hpp"

namespace cbmon::testing {

struct Deployment {
  std::uint32_t sites = 1;  ///< node n is at site n % sites
  /// If not 0, new halves take over after every so many ticks that are run. The stats are the last ones'.
  std::uint32_t restart_every = 0;
  /// Sees each message that is not empty, in either direction, and may change it.
  std::function<void(Payload&)> intercept = nullptr;
};

/// What `run_engine` does, by a SiteHalf for each site and a CoordinatorHalf, which share only bytes.
/// Each half is called as rarely and as late as its contract allows. Ticks must be in time.
Outcome run_apart(const RuleSet& rules, const Records& records, EngineOptions options,
                  const Deployment& deployment);

}  // namespace cbmon::testing
