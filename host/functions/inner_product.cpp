#include <algorithm>

#include "host/functions/statistic.hpp"
#include "host/functions/vector_pair.hpp"

namespace cbmon::numeric {
namespace {

// A factor for x, and divisor for y, that brings vectors in unlike units within a few times of each other. A
// vector counts as at least as long as it has to be to reach the level.
double balance(double x_length, double y_length, double level) {
  constexpr double alike = 16;
  const double longer = std::max(x_length, y_length);
  if (longer == 0) return 1;
  const double least = std::abs(level) / longer;
  const double ratio = std::max(y_length, least) / std::max(x_length, least);
  if (ratio == 0 || !std::isfinite(ratio) || (ratio < alike && ratio > 1 / alike)) return 1;
  return std::sqrt(ratio);
}

class InnerProduct final : public StatisticOf<InnerProduct> {
 public:
  InnerProduct(Arguments args, Needs& needs) : vectors_(args, needs) {}

  template <class T>
  [[nodiscard]] T compute(std::span<const T> sums) const {
    return vectors_.products(sums).xy / (sums[count_coordinate] * sums[count_coordinate]);
  }

  // With p = x + y and m = x - y, <x, y> < T is |p|^2 < |m|^2 + 4 T n^2. The level joins the side on which it
  // is positive, both sides take a root, and the right one is replaced by its tangent.
  void keep(Bound bound, Reference reference, Zone& zone) const override {
    const double level = bound.sign() * bound.level;
    const double n0 = reference[count_coordinate];
    const auto at = vectors_.products(reference);
    const double scale = balance(std::sqrt(at.xx) / n0, std::sqrt(at.yy) / n0, level);
    const VectorPair::Mix p{scale, bound.sign() / scale};
    const VectorPair::Mix m{p.x, -p.y};
    const Form n = Form::of(count_coordinate);
    const double left = 4 * std::max(-level, 0.0);
    const double right = 4 * std::max(level, 0.0);
    const double length = std::sqrt(right * n0 * n0 + vectors_.square_bound(reference, m));
    const Form tangent = right * n0 * n + vectors_.along(reference, m, m);
    zone.require(vectors_.length(p, std::sqrt(left) * n) + -1 / length * tangent);
  }

  [[nodiscard]] bool passes(Rival rival, Reference reference, Reference point, Bound bound) const override {
    return inner_product_stays_below(rival, vectors_.geometry(reference, point, bound),
                                     bound.sign() * bound.level);
  }

 private:
  VectorPair vectors_;
};

}  // namespace

std::unique_ptr<Statistic> make_inner_product(Arguments args, Needs& needs) {
  return std::make_unique<InnerProduct>(args, needs);
}

}  // namespace cbmon::numeric
