#pragma once

#include <cstdint>
#include <string>

#include "host/core/even_sample.hpp"
#include "host/report/alert_log.hpp"
#include "host/run/kept_input.hpp"
#include "host/run/run.hpp"

namespace cbmon {

/// Watches a run, in bounded memory, and then makes its page.
class RunReport {
 public:
  /// A tick, and the run's totals up to it.
  struct Moment {
    std::int64_t at = 0;
    std::uint64_t bytes = 0;
    std::uint64_t forward_bytes = 0;
    std::uint64_t fired = 0;
    std::uint64_t resolved = 0;
  };

  /// `rules` must outlive the report.
  explicit RunReport(const RuleSet& rules);

  /// Adds the report to what a run calls. It must then stay in place until the run has ended.
  void attach(EngineOptions& options, AlertHandlers& alerts);

  /// Reads the input once more, for values that the coordinator never learned. Call it once.
  [[nodiscard]] std::string page(const RunOptions& options, const RunResult& result, KeptInput& input);

 private:
  const RuleSet* rules_;
  AlertLog log_;
  EvenSample<Moment> moments_;
  std::uint64_t fired_ = 0;
  std::uint64_t resolved_ = 0;
};

}  // namespace cbmon
