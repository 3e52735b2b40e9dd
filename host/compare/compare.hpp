#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/compare/episodes.hpp"
#include "host/engine/options.hpp"
#include "host/run/load_input.hpp"
#include "host/run/result.hpp"

namespace cbmon {

/// A model, not a measurement: energy = bytes x joules_a_byte + CPU seconds x watts.
struct EnergyModel {
  double joules_a_byte = 2e-6;
  double watts = 5;
};

struct CompareOptions {
  std::vector<Protocol> protocols;   ///< empty for all
  std::vector<Level> thresholds;     ///< each replaces every rule's; empty for the rules' own
  std::vector<std::uint32_t> nodes;  ///< to deal the records to; empty for the input's own
  Backend backend = Backend::automatic;
  std::int64_t period = 0;  ///< of `periodic`, in ticks; 0 to choose one
  EnergyModel energy;
  /// Told what is about to be run.
  std::function<void(const std::string&)> progress = [](const std::string&) {};
};

/// One protocol in one setting.
struct CompareRow {
  std::optional<double> threshold;
  RunResult result;
  std::uint64_t naive_messages = 0;
  std::uint64_t naive_bytes = 0;
  Shortfall shortfall;
  double mean_check_seconds = 0;   ///< of a check, over the ticks that had any
  double worst_check_seconds = 0;  ///< that mean in the tick where it was longest
  double cpu_seconds = 0;
  double joules = 0;
};

struct ProtocolComparison {
  std::vector<CompareRow> rows;  ///< by threshold, then nodes, then protocol
  EnergyModel energy;
  std::vector<std::string> notes;
};

/// Runs on the caller's oneTBB arena. Throws UsageError for a period that does not divide the windows.
[[nodiscard]] ProtocolComparison compare_protocols(const RuleSet& rules, const LoadedInput& input,
                                                   const CompareOptions& options);

}  // namespace cbmon
