#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/engine/engine.hpp"
#include "host/input/reader.hpp"
#include "host/run/result.hpp"

namespace cbmon {

class KeptInput;

struct RunOptions {
  std::vector<std::string> inputs;  ///< "-" is standard input
  ReaderOptions reader;             ///< its `ignore_node` follows from `engine.deal_nodes`
  EngineOptions engine;
  int threads = 0;  ///< 0 for one a core
};

/// Alerts are provisional until the order of the input is known. The calls come one at a time, on any
/// thread.
struct AlertHandlers {
  AlertHandler add;
  /// The input was out of order: forget the provisional alerts. The right ones follow.
  std::function<void()> discard = [] {};
  /// The alerts so far are final. Those that follow the last call are final once the run returns.
  std::function<void()> confirm = [] {};
};

/// Monitors files from start to end. Throws UsageError for input that cannot be understood.
RunResult run_files(const RuleSet& rules, const RunOptions& options, const AlertHandlers& alerts);
/// The same over an input that was opened with `reader_options`, and may have been read before.
RunResult run_files(const RuleSet& rules, const RunOptions& options, const AlertHandlers& alerts,
                    KeptInput& input);

/// How the input of such a run is read. Mind what ReaderOptions::words_in_memory says of ids and their text.
[[nodiscard]] ReaderOptions reader_options(const RunOptions& options);

}  // namespace cbmon
