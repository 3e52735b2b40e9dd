#include "host/pairs/cone.hpp"

namespace cbmon {

// Negating keyword b negates the correlation, which turns "above" into "below".

std::optional<Cone> cone_with_ratio(double level, bool keep_above, double r) {
  const Affine y = keep_above ? all_records - with_b : with_b;
  const Affine z = keep_above ? with_a - with_both : with_both;
  const Affine& x = with_a;
  const Affine& n = all_records;
  const double limit = std::min(keep_above ? -level : level, 1 - 1e-6);
  if (limit <= -1) return std::nullopt;

  const double scale = 1 / (1 + r * r);
  return Cone{scale * (z + r * r * (n - x - y + z)),
              scale * (2 * r * (x - z) + limit * (x + r * r * (n - y))),
              scale * (2 * r * (y - z) + limit * (y + r * r * (n - x))), std::max(limit, 0.0)};
}

double touching_ratio(const PairTable& table, bool keep_above) {
  const auto n = static_cast<double>(table.records);
  const auto x = static_cast<double>(table.a);
  const auto y = static_cast<double>(keep_above ? table.records - table.b : table.b);
  const double odds = x * y / ((n - x) * (n - y));
  return std::isfinite(odds) ? std::sqrt(odds) : 1;
}

}  // namespace cbmon
