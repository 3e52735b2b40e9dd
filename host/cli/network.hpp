#pragma once

#include <string>

#include "host/cli/commands.hpp"
#include "host/sites/report.hpp"

// What `node` and `coordinator` share.

namespace cbmon {

/// `--nats`, `--job`, and the options for TLS and credentials. It also takes those of the environment.
void add_channel_options(CLI::App& command, ChannelOptions& channel);

/// Prints `summary` and the network's, and writes the stats if there is a path for them.
void report_peer(const std::string& summary, const PeerResult& result, const std::string& stats_path);

}  // namespace cbmon
