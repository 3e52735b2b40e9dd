#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include "host/input/rejects_file.hpp"
#include "host/live/live_input.hpp"
#include "host/run/run.hpp"

namespace cbmon {

/// Accounts for what a stream's batches left out, and reports it at once, since the run may never end.
class LeftOutLog {
 public:
  /// `summary` must outlive the log. With `append`, the rejects of earlier runs stay.
  LeftOutLog(const RunOptions& run, bool append, ReadSummary& summary);

  /// For the input's last batch.
  void add(const LiveInput& input, const Fields& fields);
  /// Warns of fields that the rules use and no record of that batch has.
  static void check_fields(const LiveInput& input, const Fields& fields);

 private:
  void report_words(const LiveInput& input, const Fields& fields);

  ReadSummary& summary_;
  std::set<std::string> fields_with_words_;
  std::optional<RejectsFile> rejects_;
  std::chrono::steady_clock::time_point last_report_;
};

}  // namespace cbmon
