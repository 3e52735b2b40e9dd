#pragma once

#include <optional>
#include <vector>

#include "host/cluster/link.hpp"
#include "host/protocol/protocol.hpp"
#include "host/rules/rules.hpp"
#include "host/state/snapshot.hpp"
#include "host/window/tick.hpp"
#include "host/wire/bytes.hpp"

// The bodies of the messages. Every Time here is a tick, `long_ago` or `never`. The decoders throw
// MalformedMessage.

namespace cbmon::cluster {

/// Equal for two rule sets if their halves can work together. Throws UsageError for ticks in records.
[[nodiscard]] std::uint32_t fingerprint_of(const RuleSet& rules);

/// A site says who it is.
struct Hello {
  std::uint32_t build = 0;
  std::uint32_t fingerprint = 0;
  std::optional<Protocol> protocol;
  std::uint32_t shards = 0;  ///< 0 while any number will do
  std::uint32_t lineage = 0;
};

/// Starts an epoch. It is answered once the input is complete up to the tick `until`.
struct Join {
  Protocol protocol = Protocol::automatic;
  std::uint32_t shards = 1;
  Time decided = long_ago;  ///< where the replay will end
  Time durable = long_ago;
  Time until = long_ago;
};

struct Joined {
  Time floor = long_ago;   ///< the earliest tick at which a replay can end
  Time closed = long_ago;  ///< `never` if the input has ended
  Time first = never;      ///< the first closed tick with a record to replay or to run
  Time origin = never;     ///< where the period of its very first record began
  Time began = long_ago;   ///< the tick at which this process's input did
};

/// The site observes the tick if it has not yet, and then follows the orders if there are any.
struct Step {
  Time tick = 0;
  Payload orders;
};

/// Only the last step has an answer.
struct RunCall {
  std::optional<Time> origin;  ///< in the first of an epoch
  std::optional<Time> durable;
  std::vector<Step> steps;
};

struct Report {
  Time next = never;         ///< the site has nothing to say before this tick
  std::optional<Time> last;  ///< its input's last tick, once it has ended and that has been run
  Payload bytes;
};

/// Ends the run. It is answered once the input has ended, or has gone past the last tick.
struct Finish {
  std::uint32_t shards = 1;
  Time last = long_ago;
};

struct Finished {
  bool has_more = false;
  std::uint64_t records = 0;
  Payload summary;  ///< empty without an epoch
};

/// What has become of the call that a ping asks about.
enum class CallState : std::uint8_t {
  missing,
  waiting,  ///< for input
  answered,
  void_epoch,  ///< the site cannot go on with this epoch
};

struct Ping {
  std::uint32_t attempt = 0;  ///< how often the call has been sent
};

struct Pong {
  std::uint32_t attempt = 0;
  CallState state = CallState::missing;
  bool stalled = false;
};

[[nodiscard]] Payload encode(const Hello& hello);
[[nodiscard]] Payload encode(const Ping& ping);
[[nodiscard]] Payload encode(const Pong& pong);
[[nodiscard]] Payload encode(Refusal refusal);
[[nodiscard]] Payload encode(const Finished& finished);
[[nodiscard]] Hello decode_hello(ByteSpan body);
[[nodiscard]] Ping decode_ping(ByteSpan body);
[[nodiscard]] Pong decode_pong(ByteSpan body);
[[nodiscard]] Refusal decode_refusal(ByteSpan body);
[[nodiscard]] Finished decode_finished(ByteSpan body);

/// For the messages with ticks in them. Where it takes a `base`, that is the tick of the link's latest step,
/// and the usual messages, "run the next tick" and "done", are empty.
class TickCodec {
 public:
  explicit TickCodec(Time every) : every_(every) {}

  [[nodiscard]] Payload encode(const Join& join) const;
  [[nodiscard]] Payload encode(const Joined& joined) const;
  [[nodiscard]] Payload encode(const Finish& finish) const;
  [[nodiscard]] Payload encode(const RunCall& call, Time base) const;
  [[nodiscard]] Payload encode(const Report& report, Time base) const;
  [[nodiscard]] Join decode_join(ByteSpan body) const;
  [[nodiscard]] Joined decode_joined(ByteSpan body) const;
  [[nodiscard]] Finish decode_finish(ByteSpan body) const;
  [[nodiscard]] RunCall decode_run(ByteSpan body, Time base) const;
  [[nodiscard]] Report decode_report(ByteSpan body, Time base) const;

 private:
  void put_tick(ByteWriter& out, Time tick) const;
  Time get_tick(ByteReader& in) const;
  [[nodiscard]] std::uint64_t ticks_between(Time from, Time to) const;
  [[nodiscard]] Time ticks_after(Time from, std::uint64_t ticks) const;

  Time every_;
};

}  // namespace cbmon::cluster
