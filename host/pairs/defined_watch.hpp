#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/pairs/nodes.hpp"

namespace cbmon {

/// Finds out for the summary which rules of a view have ever had a value, which a coordinator of silent
/// nodes may never learn. It has no part in the protocol or the alerts, and stops once all have.
class DefinedWatch final : public Group {
 public:
  DefinedWatch(Run& run, const PairPlan& plan);

  void observe(const Tick& tick) override;
  [[nodiscard]] Time next_event() const override { return window_ ? window_->next_event() : never; }
  [[nodiscard]] bool only_measures() const override { return true; }

 private:
  Run& run_;
  PairPlan plan_;
  Selection selection_;
  std::optional<Window> window_;
  std::vector<std::int64_t> counts_;  ///< of the counters before the pairs
};

}  // namespace cbmon
