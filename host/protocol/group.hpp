#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/alerts/alert.hpp"
#include "host/alerts/book.hpp"
#include "host/core/spelling.hpp"
#include "host/protocol/protocol.hpp"
#include "host/rules/rules.hpp"
#include "host/window/tick.hpp"
#include "host/wire/traffic.hpp"
#include "kernels/backend.hpp"

namespace cbmon {

/// An alert and its place among those of its rule.
struct Change {
  Alert alert;
  std::uint64_t order = 0;
};

/// Divides the time of a tick among the phases of Work.
class PhaseClock {
 public:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start() { return last_ = Clock::now(); }

  /// Adds the time since the last call to `seconds`.
  void lap(double& seconds) {
    const Clock::time_point now = Clock::now();
    seconds += std::chrono::duration<double>(now - last_).count();
    last_ = now;
  }

  [[nodiscard]] double last_lap_since(Clock::time_point start) const {
    return std::chrono::duration<double>(last_ - start).count();
  }

 private:
  Clock::time_point last_;
};

/// What the groups of one run share. It outlives them.
struct Run {
  explicit Run(const RuleSet& rule_set) : rules(rule_set), defined(rule_set.rules.size()) {}

  /// The back end for a new bank.
  Backend use_backend() {
    backend_used = true;
    return backend;
  }

  const RuleSet& rules;
  Spelling spelling;
  Protocol protocol = Protocol::automatic;
  Backend backend = Backend::cpu;
  bool backend_used = false;  ///< forwarding nodes keep no statistics, and so need no bank
  bool measure_forward = true;
  std::int64_t warm_up_until = INT64_MIN;  ///< earlier ticks need not be decided

  AlertBook alerts;
  Traffic traffic;
  Traffic forward_traffic;  ///< what `forward` would send; groups keep it up if `measure_forward`
  Work work;
  PhaseClock clock;
  std::int64_t now = 0;         ///< the latest tick
  std::vector<Change> changes;  ///< of this tick, in any order
  std::vector<bool> defined;    ///< of each rule: whether it has had a value
};

/// Rules that share their statistics, with both the nodes' half and the coordinator's half of their
/// protocol. The halves meet only through messages, which the sender charges to Run::traffic.
///
/// A tick is `observe`, and then `coordinate` and `answer` in turn until no coordinator has more to
/// say. All groups take these steps together, so that a node gets one message a round.
class Group {
 public:
  virtual ~Group() = default;

  /// The nodes take the tick's records, and may speak.
  virtual void observe(const Tick& tick) = 0;
  /// The coordinator reads what they said. Returns whether it sent anything.
  virtual bool coordinate(const Tick& /*tick*/) { return false; }
  /// The nodes read what it sent, and may reply.
  virtual void answer() {}

  /// The earliest time at which a tick without records could change anything.
  [[nodiscard]] virtual Time next_event() const = 0;
};

using Groups = std::vector<std::unique_ptr<Group>>;

}  // namespace cbmon
