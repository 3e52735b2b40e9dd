#include "host/functions/function.hpp"

#include <algorithm>

#include "host/functions/evaluate.hpp"
#include "host/functions/formula_zone.hpp"

namespace cbmon::numeric {
namespace {

std::uint64_t count_at(Totals totals, Coordinate coordinate) {
  return static_cast<std::uint64_t>(std::llround(totals.sums.rounded(totals.slots[coordinate]).value));
}

}  // namespace

Function::Function(Expression expression, std::uint64_t min_count)
    : formula_(std::move(expression)), min_count_(std::max<std::uint64_t>(min_count, 1)) {
  std::vector<Expression> calls;
  extract_statistics(formula_, calls);
  sum_ranges_.resize(needs_.size());
  statistic_ranges_.resize(statistics_.size());
}

void Function::extract_statistics(Expression& formula, std::vector<Expression>& calls) {
  if (formula.op != Expression::Op::statistic) {
    for (Expression& arg : formula.args) extract_statistics(arg, calls);
    return;
  }
  const auto index = static_cast<std::uint32_t>(std::ranges::find(calls, formula) - calls.begin());
  if (index == calls.size()) {
    calls.push_back(formula);
    statistics_.push_back(make_statistic(formula, needs_));
  }
  formula.args.clear();
  formula.index = index;
}

std::optional<Outcome> Function::lacking(Totals totals, std::uint64_t records) const {
  if (records < min_count_) return Outcome{std::nullopt, Undefined::too_few, records};
  for (const Coordinate failures : needs_.failures()) {
    if (count_at(totals, failures) != 0) return Outcome{std::nullopt, Undefined::domain, records};
  }
  return std::nullopt;
}

Outcome Function::value(Totals totals) const {
  const std::uint64_t records = count_at(totals, count_coordinate);
  if (const std::optional<Outcome> lack = lacking(totals, records)) return *lack;
  std::vector<Fraction> sums(needs_.size());
  for (std::size_t i = count_coordinate; i < sums.size(); ++i)
    sums[i] = totals.sums.fraction(totals.slots[i]);
  std::vector<Fraction> values;
  for (const auto& statistic : statistics_) {
    values.push_back(statistic->value(sums));
    if (!values.back().defined()) return {std::nullopt, statistic->why_undefined(), records};
  }
  const double value = evaluate_at<Fraction>(formula_, values).to_double();
  return {std::isfinite(value) ? std::optional(value) : std::nullopt, Undefined::domain, records};
}

Outcome Function::rough_value(Totals totals, double level) const {
  const std::uint64_t records = count_at(totals, count_coordinate);
  if (const std::optional<Outcome> lack = lacking(totals, records)) return *lack;
  for (std::size_t i = count_coordinate; i < needs_.size(); ++i) {
    sum_ranges_[i] = totals.sums.interval(totals.slots[i]);
  }
  for (std::size_t i = 0; i < statistics_.size(); ++i)
    statistic_ranges_[i] = statistics_[i]->value(sum_ranges_);
  const Interval range = evaluate_at<Interval>(formula_, statistic_ranges_);
  if (range.may_be(level)) return value(totals);
  return {range.middle(), Undefined::domain, records};
}

std::optional<Zone> Function::zone(Reference reference, Bound bound, bool must_be_defined) const {
  Zone zone;
  if (must_be_defined || !keep_undefined(reference, zone)) {
    if (!(reference[count_coordinate] > 0)) return std::nullopt;
    // A value just short of the level could be rounded to it.
    bound.level -= bound.sign() * std::abs(bound.level) * 0x1p-50;
    if (!FormulaZone(statistics_, reference, must_be_defined, zone).keep(formula_, bound))
      return std::nullopt;
    if (must_be_defined) keep_defined(zone);
  }
  return zone.centre_on(reference) ? std::optional(std::move(zone)) : std::nullopt;
}

bool Function::passes(Rival rival, Reference reference, Reference point, Bound bound,
                      bool must_be_defined) const {
  if (rival == Rival::own_value) {
    std::vector<double> values;
    for (const auto& statistic : statistics_) values.push_back(statistic->value(point));
    const double value = may_have_value(point) ? evaluate_at<double>(formula_, values) : std::nan("");
    return std::isfinite(value) ? bound.sign() * value < bound.sign() * bound.level : !must_be_defined;
  }
  // The pooled means are a weighted mean of the points' only if each of those has records.
  const bool counts_fit = must_be_defined ? may_have_value(point) : point[count_coordinate] > 0;
  return formula_.op == Expression::Op::statistic && may_have_value(reference) && counts_fit &&
         statistics_[0]->passes(rival, reference, point, bound);
}

// Counts are whole, so a strict test against the next whole number is the widest.

bool Function::keep_undefined(Reference reference, Zone& zone) const {
  const auto min_count = static_cast<double>(min_count_);
  if (reference[count_coordinate] < min_count) {
    zone.require(Form::of(count_coordinate) - min_count * Form::of(one_coordinate));
    return true;
  }
  for (const Coordinate failures : needs_.failures()) {
    if (reference[failures] > 0) {
      zone.require(-1.0 * Form::of(failures));
      return true;
    }
  }
  return false;
}

bool Function::may_have_value(Reference point) const {
  const double one = point[one_coordinate];
  return point[count_coordinate] > static_cast<double>(min_count_ - 1) * one &&
         std::ranges::all_of(needs_.failures(), [&](Coordinate failures) { return point[failures] < one; });
}

void Function::keep_defined(Zone& zone) const {
  const Form one = Form::of(one_coordinate);
  zone.require(static_cast<double>(min_count_ - 1) * one - Form::of(count_coordinate));
  for (const Coordinate failures : needs_.failures()) zone.require(Form::of(failures) - one);
}

}  // namespace cbmon::numeric
