#pragma once

#include <cstdint>

#include "host/rules/rules.hpp"
#include "host/window/tick.hpp"

namespace cbmon {

/// Where one condition stands, with the timers of `for` and `keep_firing_for`.
class AlertState {
 public:
  enum class Step : std::uint8_t { none, fired, resolved };

  AlertState() = default;
  /// The state for which the functions of these names give these answers.
  AlertState(bool firing, bool holds, std::int64_t since, Time deadline)
      : since_(since), deadline_(deadline), phase_(phase_of(firing, holds)) {}

  [[nodiscard]] bool firing() const { return phase_ == Phase::firing || phase_ == Phase::fading; }
  /// Whether the comparison held when it was last decided.
  [[nodiscard]] bool holds() const { return phase_ == Phase::pending || phase_ == Phase::firing; }
  [[nodiscard]] bool idle() const { return phase_ == Phase::idle; }
  /// The tick from which the comparison held.
  [[nodiscard]] std::int64_t since() const { return since_; }
  /// When a timer runs out. The condition must be decided at the first tick from then on.
  [[nodiscard]] Time deadline() const { return deadline_; }

  /// Takes the comparison's result at a tick. Between changes and deadlines it need not be called.
  Step advance(const Rule& rule, bool holds, std::int64_t at);

  /// In place of `advance` during a replay: nothing fires or resolves, and no timer runs.
  void follow(bool holds) { enter(phase_of(firing(), holds), never); }
  /// The state with which a replay starts.
  [[nodiscard]] AlertState at_replay_start() const { return {firing(), false, since_, never}; }
  /// Ends a replay at the tick `at`. If the comparison stands otherwise than in `saved`, it changed there.
  void resume(const Rule& rule, const AlertState& saved, std::int64_t at);

 private:
  enum class Phase : std::uint8_t { idle, pending, firing, fading };

  static Phase phase_of(bool firing, bool holds) {
    if (firing) return holds ? Phase::firing : Phase::fading;
    return holds ? Phase::pending : Phase::idle;
  }

  void enter(Phase phase, Time deadline) {
    phase_ = phase;
    deadline_ = deadline;
  }

  std::int64_t since_ = 0;
  Time deadline_ = never;
  Phase phase_ = Phase::idle;
};

/// The level that the rule's comparison is made against.
inline const Level& level_of(const Rule& rule, bool firing) {
  return firing && rule.clear ? *rule.clear : rule.threshold;
}

constexpr bool looks_upward(Comparison comparison) {
  return comparison == Comparison::greater || comparison == Comparison::greater_equal;
}

/// Whether a comparison holds, given the sign of value minus level.
constexpr bool satisfies(Comparison comparison, int sign) {
  if (sign == 0) return comparison == Comparison::greater_equal || comparison == Comparison::less_equal;
  return (sign > 0) == looks_upward(comparison);
}

}  // namespace cbmon
