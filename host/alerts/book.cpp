#include "host/alerts/book.hpp"

namespace cbmon {

Tracker& AlertBook::track(std::size_t conditions, std::function<ConditionKey(std::uint32_t)> key_of) {
  Tracker& tracker = trackers_.emplace_back(conditions);
  if (saved_) {
    tracker.start_replay([&](std::uint32_t condition) {
      const auto found = saved_->find(key_of(condition));
      return found == saved_->end() ? AlertState{} : found->second;
    });
  }
  enrol([&tracker, key_of = std::move(key_of)](const Visitor& visit) {
    tracker.visit([&](std::uint32_t condition, AlertState& state) { visit(key_of(condition), state); });
  });
  return tracker;
}

void AlertBook::resume(const RuleSet& rules, std::int64_t at) {
  if (!saved_) return;
  const ConditionStates& saved = *saved_;
  for (const auto& visit_all : keepers_) {
    visit_all([&](const ConditionKey& key, AlertState& state) {
      const auto found = saved.find(key);
      state.resume(rules.rules[key.rule], found == saved.end() ? AlertState{} : found->second, at);
    });
  }
  for (Tracker& tracker : trackers_) tracker.end_replay();
  saved_.reset();
}

ConditionStates AlertBook::states() const {
  if (saved_) return *saved_;
  ConditionStates states;
  for (const auto& visit_all : keepers_) {
    visit_all([&](const ConditionKey& key, const AlertState& state) { states.emplace(key, state); });
  }
  return states;
}

}  // namespace cbmon
