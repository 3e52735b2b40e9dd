#include "host/cluster/site_epoch.hpp"

#include <algorithm>

#include "host/replay/ticks.hpp"

namespace cbmon::cluster {

SiteEpoch::SiteEpoch(const RuleSet& rules, EngineOptions options, const SiteStore& store, Time decided)
    : rules_(rules), options_(std::move(options)), store_(store), queue_(store.records_from(decided)) {
  options_.deal_nodes = 0;
  options_.spelling = [&store](std::uint32_t word) -> std::string_view {
    return store.history().names.words[word];
  };
  no_records_.value_width = rules.schema.numbers.size();
  no_records_.test_width = rules.schema.tests.size();
}

Joined SiteEpoch::joined() const {
  const InputFront& input = store_.vouched();
  return {store_.floor(), input.ended ? never : input.closed,
          input.covers(queue_.first_tick()) ? queue_.first_tick() : never, store_.origin(), store_.began()};
}

Report SiteEpoch::run(const RunCall& call) {
  expect(call.origin.has_value() != half_.has_value(), "only the first call of an epoch has the origin");
  if (call.origin) {
    half_.emplace(rules_, options_, *call.origin, [this](std::uint32_t node) -> std::string_view {
      return store_.history().names.nodes[node];
    });
  }
  Payload bytes;
  for (const Step& step : call.steps) {
    expect(bytes.empty(), "a step that the site has something to say to is not the last");
    if (step.tick > tick_) bytes = observe(step.tick);
    if (step.orders.empty()) continue;
    expect(bytes.empty(), "orders came before the site's report");
    bytes = half_->answer(step.orders);
  }
  return report(std::move(bytes));
}

Payload SiteEpoch::observe(Time tick) {
  expect(queue_.first_tick() >= tick, "a tick with records was left out");
  tick_ = tick;
  return queue_.has_until(tick) ? half_->observe(tick, queue_.pop()) : half_->observe(tick, no_records_);
}

Report SiteEpoch::report(Payload bytes) const {
  const Time every = rules_.every.length;
  const InputFront& input = store_.vouched();
  Report report{std::min(queue_.first_tick(), tick_from(half_->next_event(), every)), std::nullopt,
                std::move(bytes)};
  if (!input.ended) {
    report.next = std::min(report.next, after(input.closed, every));
  } else if (store_.last_tick() > tick_) {
    report.next = std::min(report.next, store_.last_tick());
  } else {
    report.last = store_.last_tick();
  }
  report.next = std::max(report.next, after(tick_, every));
  return report;
}

}  // namespace cbmon::cluster
