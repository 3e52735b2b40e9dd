#pragma once

#include <functional>
#include <set>
#include <string>

#include "host/live/live.hpp"
#include "host/sites/report.hpp"

namespace cbmon {

struct CoordinatorJob {
  ChannelOptions channel;
  EngineOptions engine;
  int threads = 0;
  LiveOptions live;  ///< but for what is about inputs and reloading
  /// Reads the sites to expect. Throws UsageError.
  std::function<std::set<std::string>()> load_sites;
};

/// Decides and prints the alerts until every site's input has ended, or SIGTERM or SIGINT comes. SIGHUP
/// loads the sites again. Throws UsageError for bad options, rules or state.
PeerResult run_coordinator(const RuleSet& rules, const CoordinatorJob& job);

}  // namespace cbmon
