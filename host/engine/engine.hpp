#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cbmon/alert.hpp"
#include "host/alerts/book.hpp"
#include "host/core/records.hpp"
#include "host/engine/options.hpp"
#include "host/engine/stats.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// Virtual nodes and their coordinator in one process. Not thread-safe; it runs its own parallel work
/// on the caller's oneTBB arena.
class Engine {
 public:
  /// `rules` must outlive the engine. Throws std::runtime_error if the back end cannot be used.
  /// Given the `saved` states of another engine, it only replays, with no alerts, until `resume`.
  Engine(const RuleSet& rules, const EngineOptions& options, AlertHandler sink,
         std::optional<ConditionStates> saved = std::nullopt);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Takes the next records, in time order, and decides every tick that they complete.
  void push(const Records& records);
  /// Decides the last tick.
  void finish();

  // For a caller that keeps the time itself. Ticks must be in time.
  /// Before any record: `first` is the first tick to run, and the very first tick's period began at `origin`.
  void begin(Time origin, Time first);
  /// Decides the ticks up to and including `last`.
  void run_until(Time last);
  /// Ends the replay, which has run until `last`.
  void resume(Time last);
  [[nodiscard]] ConditionStates states() const;

  [[nodiscard]] EngineStats stats() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cbmon
