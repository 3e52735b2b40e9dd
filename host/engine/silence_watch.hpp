#pragma once

#include <cstdint>
#include <vector>

#include "host/rules/rules.hpp"
#include "host/window/tick.hpp"

namespace cbmon {

/// A window in records keeps a dead node's last readings for ever. This finds such nodes, for the summary.
class SilenceWatch {
 public:
  explicit SilenceWatch(const RuleSet& rules);

  void observe(const Tick& tick) {
    if (needed_) note(tick);
  }

  /// The nodes that still have records in a window, though they have been silent for ten times their usual
  /// pause.
  [[nodiscard]] std::vector<std::uint32_t> silent_nodes() const;

 private:
  /// The ticks at which a node had records.
  struct Heard {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::uint64_t count = 0;
  };

  void note(const Tick& tick);

  const RuleSet& rules_;
  bool needed_;
  std::int64_t now_ = 0;
  std::vector<Heard> heard_;
};

}  // namespace cbmon
