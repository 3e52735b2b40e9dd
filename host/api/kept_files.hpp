#pragma once

#include "cbmon/files.hpp"
#include "host/run/kept_input.hpp"

namespace cbmon {

/// `monitor_files` for a caller that may have read the `paths` before, into `kept`. That may be null.
Counts monitor_kept_files(const Rules& rules, const std::vector<std::string>& paths, KeptInput* kept,
                          const AlertHandler& on_alert, const Options& options,
                          const FileOptions& file_options);

}  // namespace cbmon
