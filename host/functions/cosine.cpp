#include <algorithm>

#include "host/functions/statistic.hpp"
#include "host/functions/vector_pair.hpp"

namespace cbmon::numeric {
namespace {

class Cosine final : public StatisticOf<Cosine> {
 public:
  Cosine(Arguments args, Needs& needs) : vectors_(args, needs) {}

  template <class T>
  [[nodiscard]] T compute(std::span<const T> sums) const {
    using std::sqrt;
    const auto [xx, xy, yy] = vectors_.products(sums);
    return xy / sqrt(xx * yy);
  }

  // Let a and b be the vectors, scaled to length 1 at the reference. For T > 0, cos < T is
  // (1 + T) |a + b|^2 < (1 - T) |a - b|^2 + 2 T (|a| + |b|)^2; for T <= 0 it follows from
  // (1 - T) |a + b|^2 < (1 + T) |a - b|^2. Both sides take a root, and the right one is replaced by its
  // tangent.
  void keep(Bound bound, Reference reference, Zone& zone) const override {
    const double level = bound.sign() * bound.level;
    const auto at = vectors_.products(reference);
    const VectorPair::Mix a{1 / std::sqrt(at.xx), 0};
    const VectorPair::Mix b{0, bound.sign() / std::sqrt(at.yy)};
    const VectorPair::Mix difference{a.x, -b.y};
    const double apart = 1 - std::abs(level);
    const double lengths = 4 * std::max(level, 0.0);
    const Form tangent = apart * vectors_.along(reference, difference, difference) +
                         lengths * (vectors_.along(reference, a, a) + vectors_.along(reference, b, b));
    const double right = std::sqrt(apart * vectors_.square_bound(reference, difference) + 2 * lengths);
    zone.require(std::sqrt(1 + std::abs(level)) * vectors_.length({a.x, b.y}) + -1 / right * tangent);
  }

  [[nodiscard]] Range range() const override { return {-1, 1}; }

  [[nodiscard]] bool passes(Rival rival, Reference reference, Reference point, Bound bound) const override {
    return cosine_stays_below(rival, vectors_.geometry(reference, point, bound), bound.sign() * bound.level);
  }

 private:
  VectorPair vectors_;
};

}  // namespace

std::unique_ptr<Statistic> make_cosine(Arguments args, Needs& needs) {
  return std::make_unique<Cosine>(args, needs);
}

}  // namespace cbmon::numeric
