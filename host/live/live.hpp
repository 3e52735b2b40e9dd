#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "host/core/clock.hpp"
#include "host/run/run.hpp"

namespace cbmon {

enum class Style : std::uint8_t { json, table, coloured_table };

struct LiveOptions {
  static constexpr Time usual_lateness = 5 * one_second;

  bool follow = false;
  std::optional<Time> lateness;
  std::optional<Time> stall_after;  ///< 0 for never
  std::string state_path;
  std::string alertmanager_url;
  std::string listen_address;

  Style style = Style::json;
  /// Reads the rules again. Throws UsageError.
  std::function<RuleSet()> load_rules;

  /// `stall_after`, or its default.
  [[nodiscard]] Time stall_after_for(const RuleSet& rules) const;
};

/// Whether the inputs of a live run may still grow. If not, they are whole files.
[[nodiscard]] bool reads_stream(const RunOptions& run, const LiveOptions& live);

/// Whether this is a job for `run_live` rather than `run_files`. Where a pipe on standard input leaves that
/// open, it watches the pipe for up to a second.
[[nodiscard]] bool is_live(const RuleSet& rules, const RunOptions& run, const LiveOptions& live);

/// Monitors, and prints the alerts, until the inputs end or SIGTERM or SIGINT comes. SIGHUP reloads the
/// rules, and `rules` ends as the last that were in force. Nothing is returned if a signal ended the run
/// before it had a result. Throws UsageError for bad input, options or state.
std::optional<RunResult> run_live(RuleSet& rules, const RunOptions& run, const LiveOptions& live);

}  // namespace cbmon
