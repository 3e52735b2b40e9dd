#pragma once

#include "host/live/station.hpp"

namespace cbmon {

/// Reads what is new in some files, sorted if need be, as one step: the alerts come out and the state is
/// saved at the end. Returns false, with nothing changed, if a signal asked it to stop.
bool monitor_whole_files(Station& station, const std::shared_ptr<const RuleSet>& rules,
                         const RunOptions& run);

}  // namespace cbmon
