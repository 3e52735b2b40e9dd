#include "host/pairs/defined_watch.hpp"

#include <algorithm>

namespace cbmon {

DefinedWatch::DefinedWatch(Run& run, const PairPlan& plan)
    : run_(run),
      plan_(plan),
      selection_(plan.feed->selection),
      window_(std::in_place, plan.view->window, run.rules.max_age),
      counts_(plan.feed->index.first_pair()) {}

void DefinedWatch::observe(const Tick& tick) {
  if (!window_) return;
  const std::shared_ptr<const Records> records = selection_.apply(tick.records);
  window_->advance(tick, records);
  const auto count = [&](const Records& batch, std::int64_t step) {
    counts_[records_counter] += step * static_cast<std::int64_t>(batch.size());
    for (const std::uint32_t keyword : batch.words) counts_[keyword_counter(keyword)] += step;
  };
  count(window_->added(), 1);
  count(window_->expired(), -1);

  bool all_defined = true;
  for (const PairRule& entry : plan_.view->rules) {
    if (!run_.defined[entry.index]) run_.defined[entry.index] = has_value(entry);
    all_defined = all_defined && run_.defined[entry.index];
  }
  if (all_defined) window_.reset();
}

bool DefinedWatch::has_value(const PairRule& entry) const {
  const PairCondition* conditions = plan_.view->conditions.data();
  return std::any_of(conditions + entry.first, conditions + entry.last, [&](const PairCondition& condition) {
    return !undefined({counts_[records_counter], counts_[condition.a], counts_[condition.b], 0},
                      entry.rule->min_count);
  });
}

}  // namespace cbmon
