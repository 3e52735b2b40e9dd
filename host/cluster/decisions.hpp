#pragma once

#include <string>
#include <vector>

#include "host/engine/coordinator_half.hpp"
#include "host/state/snapshot.hpp"
#include "host/window/tick.hpp"

namespace cbmon::cluster {

/// What a coordinator has decided. It outlasts epochs, and is never in the middle of a tick.
class Decisions {
 public:
  /// A rule that `earlier` lacks starts with its conditions idle. `rules` must outlive it.
  Decisions(const RuleSet& rules, const Progress& earlier, bool saves);

  [[nodiscard]] Progress progress() const;
  [[nodiscard]] const std::vector<std::string>& identities() const { return identities_; }
  [[nodiscard]] Time durable() const { return saves_ ? saved_tick : last_tick; }

  Time origin = never;
  Time last_tick = long_ago;
  Time saved_tick = long_ago;
  SavedAlerts alerts;  ///< as of `last_tick`

  // In this process.
  std::uint64_t ticks = 0;
  std::uint64_t fired = 0;
  std::uint64_t resolved = 0;

 private:
  const RuleSet& rules_;
  bool saves_;
  std::vector<std::string> identities_;
};

}  // namespace cbmon::cluster
