#pragma once

#include <optional>
#include <string>

#include "host/live/live.hpp"
#include "host/sites/report.hpp"

namespace cbmon {

struct NodeJob {
  ChannelOptions channel;
  std::string name;
  RunOptions run;
  LiveOptions live;  ///< but for what is about alerts and reloading
  std::optional<Protocol> protocol;
  std::optional<Shard> shard;
  /// Once the inputs have been quiet for this long, time goes on by the machine's clock.
  std::optional<Time> idle_after;
};

/// Reads the inputs and answers the coordinators until they end the run, or SIGTERM or SIGINT comes. Throws
/// UsageError for bad input, options or state, and if a coordinator refuses the site.
PeerResult run_node(const RuleSet& rules, NodeJob job);

}  // namespace cbmon
