#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "host/replay/cohort.hpp"
#include "host/replay/named_dealer.hpp"
#include "host/replay/recorder.hpp"

namespace cbmon {

/// An engine that can be saved, and that another can take over from, even with other rules. It does no I/O
/// and reads no clock.
class LiveEngine {
 public:
  /// Goes on from another's progress and history, or from empty ones. A rule that `earlier` lacks starts
  /// with an empty window. `rules` must outlive the engine.
  LiveEngine(const RuleSet& rules, EngineOptions options, const Progress& earlier, const History& history,
             AlertHandler sink);
  LiveEngine(const LiveEngine&) = delete;
  LiveEngine& operator=(const LiveEngine&) = delete;

  /// Takes records in any order, none before `closed()`. Returns false if one is of a tick that was decided
  /// early: another engine must then take over, and will decide the last such tick again.
  [[nodiscard]] bool add(Records records, Vocabulary& vocabulary);
  /// Says that all records before this time have come, and decides the ticks that this completes. With ticks
  /// in records, the time is `records()`.
  void close(Time time);
  /// Decides the ticks up to the one that sees this time, although more records may come for them.
  void decide_early(Time time);

  [[nodiscard]] Time closed() const { return closed_; }
  /// The last tick that has been decided, early or not.
  [[nodiscard]] Time last_tick() const { return std::max(ran_until_, replay_until_); }
  /// The same as alerts show it.
  [[nodiscard]] std::int64_t shown(Time tick) const;
  /// Since the state was new.
  [[nodiscard]] std::uint64_t records() const { return records_; }
  /// Whether an engine that took over would be much smaller, since it forgets words and nodes that are gone.
  [[nodiscard]] bool bloated() const { return recorder_.bloated(); }

  [[nodiscard]] Progress progress() const;
  [[nodiscard]] const History& history() const { return recorder_.history(); }
  /// Of each rule.
  [[nodiscard]] const std::vector<std::string>& identities() const { return identities_; }
  /// Without the replay, and without `records`.
  [[nodiscard]] EngineStats stats() const;

 private:
  void make_cohorts(const Progress& earlier, EngineOptions options);
  void hand_out(const Stretch& stretch);
  void run_until(Time last);
  void run_cohorts(Time last);
  void trim();
  [[nodiscard]] Time decided() const;

  const RuleSet& rules_;
  Time every_;
  std::uint32_t deal_nodes_;
  NamedDealer dealer_;
  AlertHandler sink_;
  Recorder recorder_;

  std::uint32_t generation_;
  std::vector<std::string> identities_;
  std::vector<std::uint32_t> generations_;   ///< of each rule
  std::map<std::uint32_t, Cohort> cohorts_;  ///< by generation
  std::vector<Alert> alerts_;

  std::uint64_t records_;
  Time closed_ = long_ago;
  Time ran_until_ = long_ago;
  Time replay_until_ = long_ago;
  EngineStats replay_stats_;
};

}  // namespace cbmon
