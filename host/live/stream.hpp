#pragma once

#include "host/live/station.hpp"

namespace cbmon {

/// Monitors pipes and growing files until all have ended, or a signal asks it to stop.
void monitor_stream(Station& station, const std::shared_ptr<const RuleSet>& rules, const RunOptions& run,
                    const LiveOptions& live);

}  // namespace cbmon
