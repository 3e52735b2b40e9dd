#include "host/sites/report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/core/stopwatch.hpp"
#include "host/live/outlet.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/wording.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

Volume both_ways(const LinkCounters& link, Volume Flow::*kind) {
  const Volume& sent = link.sent.*kind;
  const Volume& received = link.received.*kind;
  return {sent.messages + received.messages, sent.bytes + received.bytes};
}

}  // namespace

PeerResult network_result(const Channel& channel, LinkCounters link) {
  link.malformed += channel.strays();
  return {{}, link, channel.broker().counts()};
}

PeerResult timed_peer(int threads, const std::function<PeerResult()>& work) {
  PeerResult result;
  run_on_threads(threads, [&] {
    const double seconds = seconds_of([&] { result = work(); });
    result.run.seconds = seconds;
    result.run.threads = static_cast<int>(thread_count());
  });
  return result;
}

std::string stats_json(const PeerResult& result) {
  nlohmann::ordered_json json = stats_object(result.run);
  if (const EngineStats& stats = result.run.engine; stats.forward_bytes == 0 && stats.bytes != 0)
    json["forward_messages"] = json["forward_bytes"] = nullptr;
  nlohmann::ordered_json& network = json["network"];
  const LinkCounters& link = result.link;
  network["messages"] = result.broker.messages;
  network["bytes"] = result.broker.bytes;
  for (const auto& [name, kind] :
       {std::pair("protocol", &Flow::protocol), std::pair("heartbeats", &Flow::heartbeats),
        std::pair("control", &Flow::control), std::pair("repeats", &Flow::repeats)}) {
    const Volume volume = both_ways(link, kind);
    network[name] = {{"messages", volume.messages}, {"bytes", volume.bytes}};
  }
  network["protocol"]["payload_bytes"] = link.sent.payload_bytes + link.received.payload_bytes;
  network["malformed"] = link.malformed;
  network["refused"] = link.refused;
  network["epochs"] = link.epochs;
  network["connections"] = result.broker.connections;
  return json.dump(2) + '\n';
}

std::string summarize_network(const PeerResult& result) {
  const auto size = [](std::uint64_t bytes) { return format_bytes(static_cast<double>(bytes)); };
  const Volume sent = result.link.sent.total();
  const Volume received = result.link.received.total();
  std::string text =
      fmt::format("{:<14}{}, {} ({} in heartbeats)\n", "Over NATS",
                  count_of(sent.messages + received.messages, "message"), size(sent.bytes + received.bytes),
                  size(both_ways(result.link, &Flow::heartbeats).bytes));
  if (result.link.malformed > 0)
    text += fmt::format("warning: dropped {}\n", count_of(result.link.malformed, "malformed message"));
  return text;
}

void add_network_metrics(const Channel& channel, const LinkCounters& link, std::vector<Metric>& metrics) {
  const PeerResult result = network_result(channel, link);
  metrics.insert(
      metrics.end(),
      {metric("nats_connected", "Whether the NATS server is connected.", channel.broker().connected()),
       metric("nats_messages_total", "Messages sent and received over NATS.", result.broker.messages),
       metric("nats_bytes_total", "The bytes of their payloads.", result.broker.bytes),
       metric("malformed_messages_total", "Messages dropped as malformed.", result.link.malformed),
       metric("refused_messages_total", "Messages from peers that are refused.", result.link.refused),
       metric("epochs_total", "Times that the protocol has started afresh.", result.link.epochs)});
}

}  // namespace cbmon
