#include "host/report/alert_log.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cbmon {

void AlertLog::add(const Alert& alert) {
  ConditionName condition{alert.rule, std::string(alert.a), std::string(alert.b)};
  if (alert.firing) {
    firing_[condition] = alerts_.size();
    alerts_.push_back({std::move(condition), alert.tick, alert.value.value_or(0),
                       alert.counts ? alert.counts->both : alert.records, std::nullopt, std::nullopt});
    if (alerts_.size() == 2 * most_) keep_strongest();
  } else if (const auto firing = firing_.extract(condition)) {
    alerts_[firing.mapped()].end = alert.tick;
    alerts_[firing.mapped()].end_value = alert.value;
  }
}

const std::vector<LoggedAlert>& AlertLog::finish() {
  keep_strongest();
  return alerts_;
}

double AlertLog::strength(const LoggedAlert& alert) const {
  const double margin = std::abs(alert.value - rules_->rules[alert.condition.rule].threshold.value);
  return margin * std::sqrt(static_cast<double>(alert.records) + 1);
}

void AlertLog::keep_strongest() {
  std::vector<std::size_t> order(alerts_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return strength(alerts_[i]); });

  std::vector<std::size_t> rank_in_rule(alerts_.size());
  std::vector<std::size_t> ranked(rules_->rules.size());
  for (const std::size_t i : order) rank_in_rule[i] = ranked[alerts_[i].condition.rule]++;
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return rank_in_rule[i]; });
  order.resize(std::min(order.size(), most_));

  std::vector<LoggedAlert> kept;
  firing_.clear();
  for (const std::size_t i : order) {
    if (!alerts_[i].end) firing_[alerts_[i].condition] = kept.size();
    kept.push_back(std::move(alerts_[i]));
  }
  alerts_ = std::move(kept);
}

}  // namespace cbmon
