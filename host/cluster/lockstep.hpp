#pragma once

#include <optional>
#include <vector>

#include "host/cluster/decisions.hpp"
#include "host/cluster/downlink.hpp"

namespace cbmon::cluster {

/// The ticks of one epoch, at the coordinator: first the replay, then those that it decides. A site is called
/// only where it may have something to say.
class Lockstep {
 public:
  /// Calls the tick `first`.
  Lockstep(CoordinatorCore& core, Decisions& decisions, const std::vector<Downlink*>& links, Time first);

  /// Throws MalformedMessage, after which the epoch is void.
  void take_answer(std::size_t site, ByteSpan body);

  /// Whether all inputs have ended, and their last tick is decided.
  [[nodiscard]] bool over() const { return over_; }
  /// Whether a site that is not awaited has input beyond this tick.
  [[nodiscard]] bool could_go_on(std::size_t site) const { return !members_[site].ended; }
  [[nodiscard]] CoordinatorHalf& half() { return half_; }
  [[nodiscard]] const CoordinatorHalf& half() const { return half_; }

 private:
  struct Member {
    Downlink* link = nullptr;
    Time tick = long_ago;  ///< of the latest step that it was sent
    Time next = long_ago;  ///< as in its latest Report
    bool ended = false;
    std::vector<Step> unsent = {};  ///< orders that ended a tick, and wait for its next call
    Time durable = long_ago;        ///< that it was told
    std::uint32_t calls_since_durable = 0;
  };

  void advance();
  void start_tick(Time tick);
  void end_tick(std::vector<Payload> orders);
  [[nodiscard]] Time next_tick() const;
  [[nodiscard]] bool in_run(Time tick) const;
  void decide_until(Time tick);
  void call(Member& member, Payload orders);

  CoordinatorCore& core_;
  Decisions& decisions_;
  Time every_;
  Time replay_until_;
  CoordinatorHalf half_;
  std::vector<Member> members_;
  std::vector<Payload> messages_;  ///< of this round, by site
  Time tick_ = long_ago;
  std::size_t awaited_ = 0;
  std::size_t ended_ = 0;
  Time last_of_ended_ = long_ago;
  bool over_ = false;
};

}  // namespace cbmon::cluster
