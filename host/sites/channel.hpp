#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "host/cluster/link.hpp"
#include "host/core/shard.hpp"
#include "host/nats/broker.hpp"
#include "host/wire/bytes.hpp"

namespace cbmon {

struct ChannelOptions {
  BrokerOptions broker;
  std::string job = "default";
};

/// Throws UsageError unless this can be the name of a site or a job, which `what` says.
void check_name(const std::string& name, std::string_view what);

/// A message, and the link that its subject names.
struct Letter {
  std::string site;
  std::uint32_t shard = 0;  ///< its index
  std::string payload;

  [[nodiscard]] ByteSpan bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(payload.data()), payload.size()};
  }
};

/// One process's share of a job's subjects: `cbmon.JOB.up.SITE.SHARD` to a coordinator, and
/// `cbmon.JOB.down.SITE.SHARD` to a site. Shards count from 1 there, as users type them.
class Channel {
 public:
  /// For a site if it is named, and otherwise for a coordinator. Without a shard it hears of all.
  Channel(const ChannelOptions& options, const std::optional<std::string>& site, std::optional<Shard> shard);

  /// As Broker::receive.
  std::vector<Letter> receive();
  void send(const std::string& site, std::uint32_t shard, ByteSpan message);

  [[nodiscard]] const Broker& broker() const { return broker_; }
  /// What a peer may send now. Throws UsageError if the server allows too little.
  [[nodiscard]] std::size_t max_payload() const;
  /// Messages that were dropped, as their subject names no link.
  [[nodiscard]] std::uint64_t strays() const { return strays_; }

 private:
  [[nodiscard]] std::optional<Letter> open(BrokerMessage message) const;

  std::string in_;  ///< the start of the subjects, as is `out_`
  std::string out_;
  Broker broker_;
  std::uint64_t strays_ = 0;
};

/// As users type it, without `cbmon` and the other options.
[[nodiscard]] std::string coordinator_command(Shard shard);

/// Never 0.
[[nodiscard]] std::uint32_t random_mark();

/// How long to sleep before a peer is `due`, by `steady_now`. It is short enough to notice a signal.
[[nodiscard]] std::chrono::milliseconds pause_until(Time due);

}  // namespace cbmon
