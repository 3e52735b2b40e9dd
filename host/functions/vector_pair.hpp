#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/functions/statistic.hpp"

namespace cbmon::numeric {

/// The two arguments of `inner_product` or `cosine`, as vectors x and y of sums: n times their means.
/// Two `terms` vectors are reached only through their inner products, so their length costs nothing here.
class VectorPair {
 public:
  template <class T>
  struct Products {
    T xx, xy, yy;
  };
  /// The vector `x` times x plus `y` times y.
  struct Mix {
    double x = 0;
    double y = 0;
  };

  VectorPair(Arguments args, Needs& needs);

  template <class T>
  [[nodiscard]] Products<T> products(std::span<const T> sums) const {
    if (gram_) return {sums[*gram_ + gram_xx], sums[*gram_ + gram_xy], sums[*gram_ + gram_yy]};
    return {dot(sums, x_, x_), dot(sums, x_, y_), dot(sums, y_, y_)};
  }

  /// The length of `mix`, with `extra` as one more element.
  [[nodiscard]] Convex length(Mix mix, const Form& extra = {}) const;
  /// The inner product of `fixed`, taken at the reference, and `mix`.
  [[nodiscard]] Form along(Reference reference, Mix fixed, Mix mix) const;
  /// At least the squared length of `fixed` at the reference, whatever was rounded.
  [[nodiscard]] double square_bound(Reference reference, Mix fixed) const;

  /// Of the means. y is negated if `bound` is from above, so that it is always to be kept below.
  [[nodiscard]] Geometry geometry(Reference reference, Reference point, Bound bound) const;

 private:
  template <class T>
  static T dot(std::span<const T> sums, std::span<const Coordinate> a, std::span<const Coordinate> b) {
    T total(0.0);
    for (std::size_t i = 0; i < a.size(); ++i) total = total + sums[a[i]] * sums[b[i]];
    return total;
  }
  [[nodiscard]] Form element(Mix mix, std::size_t i) const;
  [[nodiscard]] Form gram(GramEntry entry) const { return Form::of(*gram_ + entry); }

  std::optional<Coordinate> gram_;
  std::vector<Coordinate> x_;
  std::vector<Coordinate> y_;
};

}  // namespace cbmon::numeric
