#include "host/functions/scatter.hpp"
#include "host/functions/statistic.hpp"

namespace cbmon::numeric {
namespace {

class Correlation final : public StatisticOf<Correlation> {
 public:
  Correlation(Arguments args, Needs& needs) : scatter_(args, needs) {}

  template <class T>
  [[nodiscard]] T compute(std::span<const T> sums) const {
    using std::sqrt;
    return scatter_.spread(sums, 0, 1) / sqrt(scatter_.spread(sums, 0, 0) * scatter_.spread(sums, 1, 1));
  }

  // Negating y turns "above" into "below". x is scaled to the spread of y, which leaves the correlation as
  // it is.
  void keep(Bound bound, Reference reference, Zone& zone) const override {
    const double level = bound.sign() * bound.level;
    const double scale = std::sqrt(scatter_.spread(reference, 1, 1) / scatter_.spread(reference, 0, 0));
    const Form n = Form::of(count_coordinate);
    const Form x = scale * scatter_.centred(reference, 0);
    const Form y = bound.sign() * scatter_.centred(reference, 1);
    const Form xx = scale * scale * scatter_.centred(reference, 0, 0);
    const Form xy = scale * bound.sign() * scatter_.centred(reference, 0, 1);
    const Form yy = scatter_.centred(reference, 1, 1);
    if (level <= 0) {
      zone.require(xy - level / 2 * (xx + yy) + (1 + level) / 4 * square_over({x - y}, n));
      return;
    }
    // The concave term does no harm: what the three sums take off for a shift of the means lies in the cone
    // for every shift, so the piece as a whole is convex.
    zone.require_cone(xy + 0.25 * square_over({x - y}, n) + -level / 4 * square_over({x + y}, n),
                      level * (square_over({x}, n) + -1.0 * xx), level * (square_over({y}, n) + -1.0 * yy));
  }

  [[nodiscard]] Range range() const override { return {-1, 1}; }
  [[nodiscard]] Undefined why_undefined() const override { return Undefined::constant; }

 private:
  Scatter scatter_;
};

}  // namespace

std::unique_ptr<Statistic> make_correlation(Arguments args, Needs& needs) {
  return std::make_unique<Correlation>(args, needs);
}

}  // namespace cbmon::numeric
