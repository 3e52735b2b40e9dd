#include "host/functions/scatter.hpp"
#include "host/functions/statistic.hpp"

namespace cbmon::numeric {
namespace {

class Variance final : public StatisticOf<Variance> {
 public:
  Variance(Arguments args, Needs& needs) : scatter_(args, needs) {}

  template <class T>
  [[nodiscard]] T compute(std::span<const T> sums) const {
    return scatter_.spread(sums, 0, 0) / (sums[count_coordinate] * sums[count_coordinate]);
  }

  // n times the variance is P - D^2 / n, which is concave. Above a level that is already a convex set; below
  // it, the tangent at the reference is P.
  void keep(Bound bound, Reference reference, Zone& zone) const override {
    const Form n = Form::of(count_coordinate);
    const Form excess = scatter_.centred(reference, 0, 0) - bound.level * n;
    if (bound.side == Bound::Side::below) {
      zone.require(excess);
    } else {
      zone.require(square_over({scatter_.centred(reference, 0)}, n) + -1.0 * excess);
    }
  }

  [[nodiscard]] Range range() const override { return {0, HUGE_VAL}; }

 private:
  Scatter scatter_;
};

}  // namespace

std::unique_ptr<Statistic> make_variance(Arguments args, Needs& needs) {
  return std::make_unique<Variance>(args, needs);
}

}  // namespace cbmon::numeric
