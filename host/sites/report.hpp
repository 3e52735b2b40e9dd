#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/cluster/link.hpp"
#include "host/delivery/status_server.hpp"
#include "host/run/result.hpp"
#include "host/sites/channel.hpp"

namespace cbmon {

/// What a node or a coordinator did.
struct PeerResult {
  RunResult run;
  LinkCounters link;
  BrokerCounts broker;
};

/// The part of a result that the network knows.
[[nodiscard]] PeerResult network_result(const Channel& channel, LinkCounters link);

/// Runs a process's work on this many threads, and adds its time to the result.
PeerResult timed_peer(int threads, const std::function<PeerResult()>& work);

/// The object of `--stats`, with `network` added.
[[nodiscard]] std::string stats_json(const PeerResult& result);
/// The lines of the summary that are about the network.
[[nodiscard]] std::string summarize_network(const PeerResult& result);
/// Adds the series that nodes and coordinators share.
void add_network_metrics(const Channel& channel, const LinkCounters& link, std::vector<Metric>& metrics);

}  // namespace cbmon
