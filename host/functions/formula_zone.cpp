#include "host/functions/formula_zone.hpp"

#include <algorithm>
#include <array>

#include "host/functions/evaluate.hpp"

namespace cbmon::numeric {
namespace {

using Op = Expression::Op;
using Side = Bound::Side;

Expression negative_of(const Expression& formula) {
  Expression negative;
  negative.op = Op::negate;
  negative.args = {formula};
  return negative;
}

}  // namespace

FormulaZone::FormulaZone(std::span<const std::unique_ptr<Statistic>> statistics, Reference reference,
                         bool must_be_defined, Zone& zone)
    : statistics_(statistics), reference_(reference), must_be_defined_(must_be_defined), zone_(zone) {
  for (const auto& statistic : statistics) {
    const Range range = statistic->range();
    values_.push_back(std::clamp(statistic->value(reference), range.low, range.high));
  }
}

bool FormulaZone::keep(const Expression& formula, Bound bound) {
  const bool below = bound.side == Side::below;
  switch (formula.op) {
    case Op::statistic:
      return keep_statistic(formula.index, bound);
    case Op::negate:
      return keep(formula.args[0], bound.negated());
    case Op::min:
      return below ? keep_any(formula.args, bound) : keep_all(formula.args, bound);
    case Op::max:
      return below ? keep_all(formula.args, bound) : keep_any(formula.args, bound);
    case Op::abs: {
      const std::array both_signs{formula.args[0], negative_of(formula.args[0])};
      return below ? keep_all(both_signs, bound) : keep_any(both_signs, bound);
    }
    default:
      return keep_arithmetic(formula, bound);
  }
}

bool FormulaZone::keep_statistic(std::uint32_t index, Bound bound) {
  const Range range = statistics_[index]->range();
  if (bound.side == Side::below ? bound.level <= range.low : bound.level >= range.high) return false;
  statistics_[index]->keep({bound.side, std::clamp(bound.level, range.low, range.high)}, reference_, zone_);
  return true;
}

bool FormulaZone::keep_all(std::span<const Expression> formulas, Bound bound) {
  return std::ranges::all_of(formulas, [&](const Expression& formula) { return keep(formula, bound); });
}

// A union is not convex, so it takes the one formula that has most room. The others need only have a value.
bool FormulaZone::keep_any(std::span<const Expression> formulas, Bound bound) {
  const Expression& best = *std::ranges::min_element(formulas, {}, [&](const Expression& formula) {
    const double value = bound.sign() * evaluate_at<double>(formula, values_);
    return std::isnan(value) ? HUGE_VAL : value;
  });
  return std::ranges::all_of(formulas, [&](const Expression& formula) {
    if (&formula == &best) return keep(formula, bound);
    return !must_be_defined_ || keep_arithmetic(formula, {Side::below, HUGE_VAL});
  });
}

bool FormulaZone::keep_arithmetic(const Expression& formula, Bound bound) {
  Task task;
  Ceiling& ceiling = task.ceiling;
  ceiling.formula = bound.side == Side::below ? formula : negative_of(formula);
  ceiling.level = bound.sign() * bound.level;
  renumber(ceiling.formula, task);
  if (!ceiling.holds_on(centre_of(ceiling))) return false;

  const Box reach = axis_reach(ceiling);
  const Box box = safe_box(ceiling, reach);
  const bool of_means = std::ranges::all_of(
      task.statistics, [&](std::uint32_t index) { return statistics_[index]->mean_of().has_value(); });
  // With one variable the box is the whole of the safe stretch, and nothing is wider.
  if (of_means && reach.size() > 1 && std::isfinite(ceiling.level)) {
    if (const std::optional<Quadratic> quadratic = widest_quadratic(ceiling, reach, box)) {
      keep_below_quadratic(task, *quadratic);
      return true;
    }
  }
  return keep_in_box(task, box);
}

bool FormulaZone::keep_in_box(const Task& task, const Box& box) {
  for (std::size_t i = 0; i < box.size(); ++i) {
    const Range limits = task.ceiling.limits[i];
    bool low_matters = box[i].low() > limits.low;
    bool high_matters = box[i].high() < limits.high;
    if (!low_matters && !high_matters) {
      // Either requirement keeps the statistic defined.
      (task.ceiling.centre[i] > box[i].middle() ? low_matters : high_matters) = true;
    }
    if (low_matters && !keep_statistic(task.statistics[i], {Side::above, box[i].low()})) return false;
    if (high_matters && !keep_statistic(task.statistics[i], {Side::below, box[i].high()})) return false;
  }
  return true;
}

// Times n, the bound on the means becomes a homogeneous one on the sums.
void FormulaZone::keep_below_quadratic(const Task& task, const Quadratic& bound) {
  const Form n = Form::of(count_coordinate);
  Form linear = bound.value * n - task.ceiling.level * n;
  std::vector<Form> curved;
  for (std::size_t i = 0; i < bound.axes.size(); ++i) {
    const auto [radius, slope, curvature] = bound.axes[i];
    const Form shift = Form::of(*statistics_[task.statistics[i]]->mean_of()) - task.ceiling.centre[i] * n;
    zone_.require(shift - radius * n);
    zone_.require(-1.0 * shift - radius * n);
    linear = std::move(linear) + slope * shift;
    if (curvature > 0) curved.push_back(std::sqrt(curvature / 2) * shift);
  }
  zone_.require(linear + square_over(curved, n));
}

void FormulaZone::renumber(Expression& formula, Task& task) const {
  for (Expression& arg : formula.args) renumber(arg, task);
  if (formula.op != Op::statistic) return;
  const auto variable =
      static_cast<std::uint32_t>(std::ranges::find(task.statistics, formula.index) - task.statistics.begin());
  if (variable == task.statistics.size()) {
    task.statistics.push_back(formula.index);
    task.ceiling.centre.push_back(values_[formula.index]);
    task.ceiling.limits.push_back(statistics_[formula.index]->range());
  }
  formula.index = variable;
}

}  // namespace cbmon::numeric
