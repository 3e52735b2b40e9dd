#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cbmon/alert.hpp"
#include "cbmon/counts.hpp"
#include "cbmon/export.hpp"
#include "cbmon/options.hpp"
#include "cbmon/rules.hpp"

namespace cbmon {

/// For a caller that takes alerts before the input is known to be in order, and holds them back itself.
struct Provisional {
  std::function<void()> discard;           ///< forget those that are not confirmed; the right ones follow
  std::function<void(bool last)> confirm;  ///< those so far are final
};

struct FileOptions {
  std::string rejects_path = {};  ///< if not empty, gets each record that is left out, with the cause
  std::string report_path = {};   ///< if not empty, gets the HTML report
  /// Told of the bytes that are done, and of their total, which is 0 for a pipe.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = nullptr;
  /// Without it, alerts wait in memory until they are final.
  std::optional<Provisional> provisional = {};
};

/// Monitors JSON Lines or CSV files, in any order of time, from start to end. "-" is standard input. Handlers
/// are called one at a time, but on any thread. Throws UsageError for input that cannot be understood; single
/// records that cannot are counted in Counts::left_out.
CBMON_API Counts monitor_files(const Rules& rules, const std::vector<std::string>& paths,
                               const AlertHandler& on_alert, const Options& options = {},
                               const FileOptions& file_options = {});

}  // namespace cbmon
