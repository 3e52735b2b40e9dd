#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/pairs/correlation.hpp"
#include "kernels/pairs/zone.hpp"

namespace cbmon {

/// An affine function of the counts.
struct Affine {
  double records = 0;
  double a = 0;
  double b = 0;
  double both = 0;
  double constant = 0;

  friend Affine operator+(const Affine& x, const Affine& y) {
    return {x.records + y.records, x.a + y.a, x.b + y.b, x.both + y.both, x.constant + y.constant};
  }
  friend Affine operator*(double c, const Affine& x) {
    return {c * x.records, c * x.a, c * x.b, c * x.both, c * x.constant};
  }
  friend Affine operator-(const Affine& x, const Affine& y) { return x + -1.0 * y; }

  [[nodiscard]] double at(const PairTable& table) const {
    return records * static_cast<double>(table.records) + a * static_cast<double>(table.a) +
           b * static_cast<double>(table.b) + both * static_cast<double>(table.both) + constant;
  }
  [[nodiscard]] double largest() const {
    return std::max({std::abs(records), std::abs(a), std::abs(b), std::abs(both)});
  }
};

inline constexpr Affine all_records{1, 0, 0, 0, 0};
inline constexpr Affine with_a{0, 1, 0, 0, 0};
inline constexpr Affine with_b{0, 0, 1, 0, 0};
inline constexpr Affine with_both{0, 0, 0, 1, 0};

/// A convex set of tables, of the shape that PairZone describes.
struct Cone {
  Affine s;
  Affine u;
  Affine v;
  double t = 1;

  [[nodiscard]] double value(const PairTable& table) const {
    return cone_value(s.at(table), u.at(table), v.at(table), t);
  }
};

/// Tables whose correlation is on one side of `level`, or undefined; nothing if there are none. Its value is
/// convex and homogeneous. Any `r` >= 0 is sound.
[[nodiscard]] std::optional<Cone> cone_with_ratio(double level, bool keep_above, double r);

/// The `r` that makes the cone touch the level at this table's margins.
[[nodiscard]] double touching_ratio(const PairTable& table, bool keep_above);

}  // namespace cbmon
