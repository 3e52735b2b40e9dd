#pragma once

#include "host/live/station.hpp"

namespace cbmon {

/// How to read what follows `places` in some files. Records before `closed` are late.
[[nodiscard]] ReaderOptions resuming(const RunOptions& run, std::map<std::string, SavedInput>& places,
                                     Time closed);
/// Moves `places` to where that reading ended, with `latest` as its last time.
void note_ends(const RunOptions& run, const ReadSummary& summary, Time latest,
               std::map<std::string, SavedInput>& places);

/// Reads what is new in some files, sorted if need be, as one step: the alerts come out and the state is
/// saved at the end. Returns false, with nothing changed, if a signal asked it to stop.
bool monitor_whole_files(Station& station, const std::shared_ptr<const RuleSet>& rules,
                         const RunOptions& run);

}  // namespace cbmon
