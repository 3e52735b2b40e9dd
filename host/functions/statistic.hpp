#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <span>

#include "cbmon/alert.hpp"
#include "host/arithmetic/fraction.hpp"
#include "host/arithmetic/interval.hpp"
#include "host/functions/needs.hpp"
#include "host/functions/rival_tests.hpp"
#include "host/functions/zone.hpp"

namespace cbmon::numeric {

/// A demand that a value stays strictly on one side of a level.
struct Bound {
  enum class Side : std::uint8_t { below, above };

  Side side = Side::below;
  double level = 0;

  /// The demand is sign() * value < sign() * level.
  [[nodiscard]] double sign() const { return side == Side::below ? 1 : -1; }
  /// The same demand, on the negative of the value.
  [[nodiscard]] Bound negated() const { return {side == Side::below ? Side::above : Side::below, -level}; }
};

/// The least and the greatest value that something can take.
struct Range {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

/// Sums near the pooled ones, by Coordinate, with a positive count. They have been rounded, so no records
/// may have them: a variance may come out negative.
using Reference = std::span<const double>;

/// A function of the pooled records, such as `variance(x)`.
class Statistic {
 public:
  virtual ~Statistic() = default;

  // The value from the sums, whose count is positive. Where it has none: not finite, unknown, undefined.
  [[nodiscard]] virtual double value(std::span<const double> sums) const = 0;
  [[nodiscard]] virtual Interval value(std::span<const Interval> sums) const = 0;
  [[nodiscard]] virtual Fraction value(std::span<const Fraction> sums) const = 0;

  /// Adds requirements to `zone` that are met only where the statistic has a value, and that keeps to
  /// `bound`. That must hold whatever the reference is; the reference only says where the zone should be
  /// wide. The level is within range().
  virtual void keep(Bound bound, Reference reference, Zone& zone) const = 0;

  [[nodiscard]] virtual Range range() const { return {}; }
  [[nodiscard]] virtual Undefined why_undefined() const { return Undefined::domain; }
  /// The sum of which this is the mean, if it is one.
  [[nodiscard]] virtual std::optional<Coordinate> mean_of() const { return std::nullopt; }
  /// Whether `point` passes a published test for this statistic; false if there is none.
  [[nodiscard]] virtual bool passes(Rival /*rival*/, Reference /*reference*/, Reference /*point*/,
                                    Bound /*bound*/) const {
    return false;
  }
};

/// Gives a statistic its three `value` functions from one template, `compute`.
template <class Self>
class StatisticOf : public Statistic {
 public:
  [[nodiscard]] double value(std::span<const double> sums) const final { return self().compute(sums); }
  [[nodiscard]] Interval value(std::span<const Interval> sums) const final { return self().compute(sums); }
  [[nodiscard]] Fraction value(std::span<const Fraction> sums) const final { return self().compute(sums); }

 private:
  [[nodiscard]] const Self& self() const { return static_cast<const Self&>(*this); }
};

using Arguments = std::span<const Expression>;

/// Makes a statistic from its arguments, and tells `needs` what it needs.
using StatisticMaker = std::unique_ptr<Statistic>(Arguments args, Needs& needs);

StatisticMaker make_mean, make_variance, make_correlation, make_inner_product, make_cosine, make_pca_score;

/// The statistic that `call` names.
std::unique_ptr<Statistic> make_statistic(const Expression& call, Needs& needs);

}  // namespace cbmon::numeric
