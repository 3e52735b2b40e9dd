#pragma once

#include <optional>
#include <vector>

#include "host/engine/engine.hpp"
#include "host/replay/tick_queue.hpp"
#include "host/state/snapshot.hpp"

namespace cbmon {

/// The rules that came with one generation, and so have seen the same records. It puts those in time order.
class Cohort {
 public:
  /// `members` are indexes into `all.rules`, as in alerts and keys. If `saved` has a value, the cohort
  /// replays until `resume`.
  Cohort(const RuleSet& all, std::vector<std::size_t> members, const EngineOptions& options,
         std::optional<Time> origin, const std::optional<ConditionStates>& saved, AlertHandler sink);

  /// In any order, but of ticks that have not been run.
  void add(const Records& records) { waiting_.add(records); }
  void run_until(Time last);
  void resume(Time last) { engine_.resume(last); }

  [[nodiscard]] ConditionStates states() const;
  [[nodiscard]] EngineStats stats() const { return engine_.stats(); }
  [[nodiscard]] std::optional<Time> origin() const { return origin_; }

 private:
  void begin(Time last);

  std::vector<std::size_t> members_;
  RuleSet rules_;
  Engine engine_;
  std::optional<Time> origin_;
  bool begun_ = false;
  TickQueue waiting_;
};

}  // namespace cbmon
