#include "host/replay/succession.hpp"

#include <utility>

#include "host/engine/add_work.hpp"

namespace cbmon {

Succession::Succession(const RuleSet& rules, EngineOptions options, const Progress& earlier,
                       const History& history, AlertHandler sink)
    : rules_(&rules),
      options_(std::move(options)),
      sink_(std::move(sink)),
      engine_(std::make_unique<LiveEngine>(rules, options_, earlier, history, sink_)) {}

void Succession::add(const Records& records, Vocabulary& vocabulary) {
  if (!engine_->add(records, vocabulary) || engine_->bloated()) change_rules(*rules_);
}

void Succession::change_rules(const RuleSet& rules) {
  auto next = std::make_unique<LiveEngine>(rules, options_, engine_->progress(), engine_->history(), sink_);
  add_work(earlier_stats_, engine_->stats());
  engine_ = std::move(next);
  rules_ = &rules;
}

EngineStats Succession::stats() const {
  EngineStats sum = engine_->stats();
  add_work(sum, earlier_stats_);
  return sum;
}

}  // namespace cbmon
