#pragma once

#include <optional>
#include <string>

#include "host/cluster/coordinator_peer.hpp"
#include "host/cluster/envelope.hpp"
#include "host/cluster/messages.hpp"
#include "host/cluster/seat.hpp"

namespace cbmon::cluster {

/// What the parts of a coordinator share.
struct CoordinatorCore {
  CoordinatorCore(const RuleSet& rule_set, CoordinatorOptions coordinator_options,
                  CoordinatorPeer::Outputs peer_outputs);

  void notice(const std::string& text) const;
  void send(const std::string& site, const Envelope& envelope, ByteSpan body);

  const RuleSet& rules;
  CoordinatorOptions options;
  CoordinatorPeer::Outputs outputs;
  std::uint32_t build;
  std::uint32_t fingerprint;
  TickCodec codec;
  Port port;
  Time now = 0;
  std::uint64_t highest_sequence = 0;  ///< where a new link starts, as its site may remember an earlier one
  Time due = long_ago;                 ///< no link has anything to do before it
};

/// A coordinator's link to one site. It has one call at a time, and sees to it that the call is answered.
///
/// A call is not repeated blindly, as it may be long, or be waiting for input. A ping asks what has become of
/// it, and the answer to the ping cannot overtake the answer to the call unless the network reorders them.
class Downlink {
 public:
  struct News {
    enum class What : std::uint8_t { nothing, new_process, answer, void_epoch };

    What what = What::nothing;
    Payload answer = {};
  };

  Downlink(CoordinatorCore& core, std::string name);

  /// Replaces any earlier call. It is sent as soon as the site is known.
  void call(Kind kind, Purpose purpose, Payload body);
  /// Throws MalformedMessage.
  News receive(const Part& part);
  /// Says that the answer could be read. Until then it is asked for again.
  void settle();
  /// Drops the call.
  void cancel() { awaited_ = false; }
  /// Pings if that is due.
  void poll();
  /// While set, it pings so often that a site which has answered does not leave.
  void detain(bool detain) { detaining_ = detain; }
  void dismiss() { send(Kind::dismissal, Purpose::control, {}); }
  void turn_away(Refusal refusal) { send(Kind::refusal, Purpose::control, encode(refusal)); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool awaited() const { return awaited_; }
  [[nodiscard]] bool stalled() const { return stalled_; }
  [[nodiscard]] std::uint32_t lineage() const { return lineage_; }
  [[nodiscard]] Refusal refusal() const { return refusal_; }
  [[nodiscard]] Time heard_at() const { return std::max(made_at_, seat_.heard_at()); }
  [[nodiscard]] bool silent(Time now) const { return now - heard_at() >= core_.port.options.silent_after; }
  [[nodiscard]] Time called_at() const { return called_at_; }
  [[nodiscard]] Time answered_at() const { return answered_at_; }

 private:
  News take_hello(const Part& part);
  News take_pong(const Part& part);
  [[nodiscard]] Refusal objection_to(const Hello& hello) const;
  void refuse(std::uint32_t process, Refusal refusal);
  bool note_refusal(std::uint32_t process, Refusal refusal);
  void send_call(Purpose purpose);
  void send(Kind kind, Purpose purpose, ByteSpan body);
  void ping_in(Time wait);

  CoordinatorCore& core_;
  std::string name_;
  Seat seat_;
  Time made_at_;
  std::uint32_t lineage_ = 0;
  bool stalled_ = false;
  Refusal refusal_ = Refusal::none;
  std::pair<std::uint32_t, Refusal> last_noticed_;

  std::uint64_t sequence_;
  Kind kind_ = Kind::join;
  Payload body_;
  bool awaited_ = false;
  std::uint32_t attempt_ = 0;
  Assembler assembler_;
  Time called_at_ = 0;
  Time answered_at_ = 0;

  Time ping_at_ = long_ago;
  Time pinged_at_;
  Time usual_wait_;  ///< for an answer, going by the last one
  Time wait_;        ///< after a pong
  Time retry_wait_;  ///< after a ping
  bool detaining_ = false;
};

}  // namespace cbmon::cluster
