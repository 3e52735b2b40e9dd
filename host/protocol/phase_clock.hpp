#pragma once

#include <chrono>

namespace cbmon {

/// Divides the time of a tick among the phases of Work.
class PhaseClock {
 public:
  /// Reading the clock would take a fifth of a tick of one record. So while ticks are that quick, and if
  /// `may_sample`, one in `sample_period` is timed and stands for the others.
  void begin_tick(bool may_sample) {
    if (weight_ != 0) quick_ = tick_seconds_ < quick_seconds;
    tick_seconds_ = 0;
    weight_ = 1;
    if (may_sample && quick_) {
      until_sample_ = (until_sample_ + 1) % sample_period;
      weight_ = until_sample_ == 0 ? sample_period : 0;
    }
    skip();
  }

  /// Leaves the time since the last call out of every phase.
  void skip() {
    if (weight_ != 0) last_ = Clock::now();
  }

  /// Adds the time since the last call to `seconds`.
  void lap(double& seconds) {
    if (weight_ == 0) return;
    const Clock::time_point now = Clock::now();
    const double lap = std::chrono::duration<double>(now - last_).count();
    seconds += weight_ * lap;
    tick_seconds_ += lap;
    last_ = now;
  }

  /// Of this tick's laps.
  [[nodiscard]] double tick_seconds() const { return tick_seconds_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double quick_seconds = 5e-6;
  static constexpr int sample_period = 17;  // a prime, so as not to keep step with nodes that take turns

  Clock::time_point last_;
  double tick_seconds_ = 1;
  int weight_ = 1;
  int until_sample_ = 0;
  bool quick_ = false;
};

}  // namespace cbmon
