#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "host/engine/engine.hpp"

namespace cbmon {

/// What was done in some timed ticks.
struct Timed {
  double seconds = 0;
  std::uint64_t records = 0;
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  Work work;
  std::vector<double> tick_seconds;

  Timed& operator+=(const Timed& other);
};

/// An engine under measurement, which remembers what is firing.
class Trial {
 public:
  using Firing = std::set<std::tuple<std::size_t, std::string, std::string>>;

  Trial(const RuleSet& rules, EngineOptions options);

  void push(const Records& records);
  void finish();

  /// What has been done since the last call.
  Timed take();

  [[nodiscard]] const Firing& firing() const { return firing_; }
  /// Depends on the tick, the condition, the state and the value of every alert since `forget_alerts`.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  void forget_alerts() { digest_ = 0; }
  [[nodiscard]] EngineStats stats() const { return engine_->stats(); }

 private:
  void note(const Alert& alert);

  Firing firing_;
  std::uint64_t digest_ = 0;
  Timed timed_;
  EngineStats taken_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace cbmon
