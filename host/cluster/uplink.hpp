#pragma once

#include <optional>
#include <variant>

#include "host/cluster/envelope.hpp"
#include "host/cluster/seat.hpp"
#include "host/cluster/site_epoch.hpp"

namespace cbmon::cluster {

/// What the uplinks of a site share.
struct SiteCore {
  SiteCore(const RuleSet& rule_set, SiteOptions site_options, const Progress& earlier,
           const History& history);

  const RuleSet& rules;
  SiteOptions options;
  Hello hello;  ///< the first call that it accepts settles the number of shards
  TickCodec codec;
  Port port;
  SiteStore store;
  bool stalled = false;
  EngineStats earlier_stats;  ///< of the epochs that are over
};

/// A site's link to the coordinator of one shard.
class Uplink {
 public:
  Uplink(SiteCore& site, std::uint32_t shard, Port::Sink sink);

  /// Throws MalformedMessage.
  void receive(const Part& part, Time now);
  /// Answers the call if it can. Returns when to poll again.
  Time poll(Time now);
  void end_epoch();
  /// Tells the coordinator, unasked, how the call and the input stand.
  void send_state();

  /// Null between epochs.
  [[nodiscard]] SiteEpoch* epoch() { return epoch_ ? &*epoch_ : nullptr; }
  [[nodiscard]] const SiteEpoch* epoch() const { return epoch_ ? &*epoch_ : nullptr; }
  /// Whether a call waits for records that have not been read.
  [[nodiscard]] bool starved() const { return call_ && !can_answer(site_.store.read()); }
  [[nodiscard]] Time durable() const { return durable_; }
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] Refusal refusal() const { return refusal_; }
  [[nodiscard]] Time heard_at() const { return seat_.heard_at(); }

 private:
  using Call = std::variant<Join, RunCall, Finish>;

  bool admit(std::uint32_t coordinator, Time now);
  void take_call(const Part& part);
  void accept(Kind kind, ByteSpan body);
  bool agree_on_shards(std::uint32_t shards);
  void take_ping(const Part& part);
  [[nodiscard]] CallState state_of(std::uint64_t sequence) const;

  [[nodiscard]] bool can_answer(const InputFront& input) const;
  void answer(const Join& join);
  void answer(const RunCall& call);
  void answer(const Finish& finish);
  void send_answer(Payload body, Purpose purpose);
  void give_up_epoch();

  void hasten_hello() { hello_wanted_ = true; }
  [[nodiscard]] Time hello_due() const;
  void send(Kind kind, Purpose purpose, std::uint64_t sequence, ByteSpan body);

  SiteCore& site_;
  std::uint32_t shard_;
  Port::Sink sink_;
  Seat seat_;
  Refusal refusal_ = Refusal::none;
  Time hello_at_ = long_ago;
  bool hello_wanted_ = false;

  Assembler assembler_;
  std::uint64_t sequence_ = 0;     ///< of the latest call
  std::optional<Call> call_;       ///< until it is answered
  std::optional<Payload> answer_;  ///< to the latest call
  std::optional<SiteEpoch> epoch_;
  Time durable_ = long_ago;
  bool leaving_ = false;  ///< it has agreed to the end of the run
  bool finished_ = false;
};

}  // namespace cbmon::cluster
