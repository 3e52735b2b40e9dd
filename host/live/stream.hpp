#pragma once

#include "host/live/station.hpp"

namespace cbmon {

/// How far a record may be ahead of its input's front and still be believed at once.
[[nodiscard]] Time trusted_step(const RuleSet& rules, Time lateness);

/// Monitors pipes and growing files until all have ended, or a signal asks it to stop.
void monitor_stream(Station& station, const std::shared_ptr<const RuleSet>& rules, const RunOptions& run,
                    const LiveOptions& live);

}  // namespace cbmon
