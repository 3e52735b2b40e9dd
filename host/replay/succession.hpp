#pragma once

#include <memory>

#include "host/replay/live_engine.hpp"

namespace cbmon {

/// A LiveEngine, and those that take over from it: with other rules, to decide a tick again, or to forget
/// old words.
class Succession {
 public:
  /// As LiveEngine's. `rules` must last until they are changed.
  Succession(const RuleSet& rules, EngineOptions options, const Progress& earlier, const History& history,
             AlertHandler sink);

  /// Takes records in any order, none before `engine().closed()`.
  void add(const Records& records, Vocabulary& vocabulary);
  /// All or nothing.
  void change_rules(const RuleSet& rules);

  /// The present one, until the next `add` or `change_rules`.
  [[nodiscard]] LiveEngine& engine() const { return *engine_; }
  /// As LiveEngine::stats, with the work of the earlier ones.
  [[nodiscard]] EngineStats stats() const;

 private:
  const RuleSet* rules_;
  EngineOptions options_;
  AlertHandler sink_;
  std::unique_ptr<LiveEngine> engine_;
  EngineStats earlier_stats_;
};

}  // namespace cbmon
