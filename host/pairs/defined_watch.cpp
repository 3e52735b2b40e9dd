#include "host/pairs/defined_watch.hpp"

#include "host/pairs/alerts.hpp"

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

  if (note_defined(run_, *plan_.view, [&](std::uint32_t counter) { return counts_[counter]; }))
    window_.reset();
}

}  // namespace cbmon
