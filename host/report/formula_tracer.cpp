#include <algorithm>

#include "host/numeric/forwarder.hpp"
#include "host/numeric/relay.hpp"
#include "host/report/tracer.hpp"

namespace cbmon {
namespace {

/// The two halves of `forward` for one feed, with nothing charged and nothing decided.
class FormulaTracer final : public Tracer {
 public:
  FormulaTracer(const RuleSet& rules, std::shared_ptr<const numeric::Feed> feed,
                const std::vector<Traced>& formulas)
      : feed_(std::move(feed)),
        forwarder_(*feed_, rules.max_age, numeric::Forwarder::Product::total),
        relay_(*feed_) {
    for (const numeric::NumericRule& rule : feed_->ensemble().rules())
      curves_.push_back(std::ranges::find(formulas, rule.index, &Traced::rule)->curve);
  }

  void advance(const Tick& tick) override { relay_.advance(tick, forwarder_.advance(tick)); }

  [[nodiscard]] Time next_event() const override {
    return std::min(forwarder_.next_event(), relay_.next_event());
  }

  void sample() override {
    const numeric::Ensemble& ensemble = feed_->ensemble();
    for (std::size_t i = 0; i < feed_->views().size(); ++i) {
      const numeric::Feed::View& view = feed_->views()[i];
      for (std::uint32_t condition = view.first; condition < view.last; ++condition) {
        const numeric::Totals totals = ensemble.totals(condition, relay_.pool(i).sums());
        curves_[condition]->push_back(ensemble.rules()[condition].function.value(totals).value);
      }
    }
  }

 private:
  std::shared_ptr<const numeric::Feed> feed_;
  numeric::Forwarder forwarder_;
  numeric::Relay relay_;
  std::vector<Curve*> curves_;  ///< by condition
};

}  // namespace

void add_formula_tracers(const RuleSet& rules, const std::vector<Traced>& formulas, Tracers& tracers) {
  std::vector<std::size_t> members(formulas.size());
  std::ranges::transform(formulas, members.begin(), &Traced::rule);
  for (const auto& feed : numeric::plan_feeds(rules, members))
    tracers.push_back(std::make_unique<FormulaTracer>(rules, feed, formulas));
}

}  // namespace cbmon
