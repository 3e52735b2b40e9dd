#pragma once

#include <optional>
#include <vector>

#include "host/numeric/alerts.hpp"
#include "host/numeric/relay.hpp"

namespace cbmon::numeric {

/// The coordinator's half of `forward` for one feed: it decides the conditions from a Relay's sums.
class Decider {
 public:
  /// Both must outlive this object.
  Decider(Run& run, const Feed& feed);

  /// Decides the conditions that may have changed, or all. The relay must have had every message.
  void decide(const Tick& tick, bool all);

  [[nodiscard]] Relay& relay() { return relay_; }
  [[nodiscard]] const Alerts& alerts() const { return alerts_; }
  /// Of each condition when it was last decided, roughly.
  [[nodiscard]] const std::vector<std::optional<double>>& values() const { return values_; }
  [[nodiscard]] Time next_event() const;

 private:
  const Feed& feed_;
  Relay relay_;
  Alerts alerts_;
  std::vector<std::optional<double>> values_;
};

}  // namespace cbmon::numeric
