#include "host/functions/rival_tests.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cbmon::numeric {
namespace {

// A combination of the four vectors.
using Vector = std::array<double, 4>;

constexpr Vector x{1, 0, 0, 0};
constexpr Vector y{0, 1, 0, 0};
constexpr Vector x_ref{0, 0, 1, 0};
constexpr Vector y_ref{0, 0, 0, 1};

constexpr Vector plus(const Vector& a, const Vector& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
constexpr Vector minus(const Vector& a, const Vector& b) { return plus(a, {-b[0], -b[1], -b[2], -b[3]}); }

// The centre of the ball.
constexpr Vector mid_x{0.5, 0, 0.5, 0};
constexpr Vector mid_y{0, 0.5, 0, 0.5};

class Space {
 public:
  explicit Space(const Geometry& geometry) : geometry_(geometry) {}

  [[nodiscard]] double dot(const Vector& a, const Vector& b) const {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j < 4; ++j) sum += a[i] * geometry_.products[i][j] * b[j];
    }
    return sum;
  }
  [[nodiscard]] double square(const Vector& a) const { return std::max(dot(a, a), 0.0); }
  [[nodiscard]] double length(const Vector& a) const { return std::sqrt(square(a)); }
  [[nodiscard]] double radius_squared() const {
    return (square(minus(x, x_ref)) + square(minus(y, y_ref))) / 4;
  }

 private:
  Geometry geometry_;
};

// Each multiplier above 1 bounds the inner product on the ball, and the least of those bounds is exact.
bool inner_product_ball_is_clear(const Space& space, double level) {
  const double sum = space.square(plus(mid_x, mid_y)) / 2;
  const double difference = space.square(minus(mid_x, mid_y)) / 2;
  const double radius_squared = space.radius_squared();
  const auto bound = [&](double log_excess) {
    const double excess = std::exp(log_excess);
    return (1 + excess) * (radius_squared + sum / excess - difference / (2 + excess)) / 2;
  };
  for (double low = -30, high = 30; high - low > 1e-4;) {
    const double left = (2 * low + high) / 3;
    const double right = (low + 2 * high) / 3;
    const double at_left = bound(left);
    const double at_right = bound(right);
    if (std::min(at_left, at_right) < level) return true;
    (at_left < at_right ? high : low) = at_left < at_right ? right : left;
  }
  return false;
}

// The distance to the nearest vectors at the threshold angle has a closed form.
bool cosine_ball_is_clear(const Space& space, double level) {
  const double xx = space.square(mid_x);
  const double yy = space.square(mid_y);
  const double spare =
      std::acos(std::clamp(space.dot(mid_x, mid_y) / std::sqrt(xx * yy), -1.0, 1.0)) - std::acos(level);
  if (!(spare > 0)) return false;
  const double distance_squared =
      spare < std::numbers::pi / 2
          ? (xx + yy - std::sqrt(xx * xx + yy * yy + 2 * xx * yy * std::cos(2 * spare))) / 2
          : std::min(xx, yy);
  return space.radius_squared() < distance_squared;
}

// For T >= 0 these two are convex, and h - g = 4 (<x, y> - T |x| |y|). Each is twice homogeneous, so its
// tangent is its gradient times the point, less its value at the reference.
class CosineSplit {
 public:
  CosineSplit(const Geometry& geometry, double level) : space_(geometry), level_(level) {}

  [[nodiscard]] bool stays_below() const {
    const double lengths =
        space_.dot(x_ref, x) / space_.length(x_ref) + space_.dot(y_ref, y) / space_.length(y_ref);
    const double slope = 2 * space_.dot(minus(x_ref, y_ref), minus(x, y)) +
                         4 * level_ * (space_.length(x_ref) + space_.length(y_ref)) * lengths;
    return h(x, y) < slope - g(x_ref, y_ref);
  }

  [[nodiscard]] bool stays_above() const {
    const double slope = 2 * space_.dot(plus(x_ref, y_ref), plus(x, y)) +
                         4 * level_ * (space_.dot(x_ref, x) + space_.dot(y_ref, y));
    return g(x, y) < slope - h(x_ref, y_ref);
  }

 private:
  [[nodiscard]] double h(const Vector& a, const Vector& b) const {
    return space_.square(plus(a, b)) + 2 * level_ * (space_.square(a) + space_.square(b));
  }
  [[nodiscard]] double g(const Vector& a, const Vector& b) const {
    const double lengths = space_.length(a) + space_.length(b);
    return space_.square(minus(a, b)) + 2 * level_ * lengths * lengths;
  }

  Space space_;
  double level_;
};

}  // namespace

Geometry Geometry::flipped() const {
  Geometry other = *this;
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; j < 4; ++j) other.products[i][j] *= (i + j) % 2 == 0 ? 1 : -1;
  }
  return other;
}

bool inner_product_stays_below(Rival rival, const Geometry& geometry, double level) {
  const Space space(geometry);
  if (!(space.dot(x, y) < level)) return false;
  if (rival == Rival::spheres) return inner_product_ball_is_clear(space, level);
  return space.dot(x, y) + space.square(minus(minus(x, y), minus(x_ref, y_ref))) / 4 < level;
}

bool cosine_stays_below(Rival rival, const Geometry& geometry, double level) {
  level = std::clamp(level, -1.0, 1.0);
  if (rival == Rival::spheres) return cosine_ball_is_clear(Space(geometry), level);
  // The published split is not convex for a negative level, so that case negates y.
  return level >= 0 ? CosineSplit(geometry, level).stays_below()
                    : CosineSplit(geometry.flipped(), -level).stays_above();
}

}  // namespace cbmon::numeric
