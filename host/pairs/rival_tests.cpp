#include "host/pairs/rival_tests.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace cbmon {
namespace {

double deviation(double share) { return std::sqrt(share * (1 - share)); }

bool in_unit_square(double a, double b) { return a >= 0 && a <= 1 && b >= 0 && b <= 1; }

double square(double value) { return value * value; }

/// The share of both at which the correlation equals the level.
double surface(double a, double b, double level) { return a * b + level * deviation(a) * deviation(b); }

struct Ball {
  Shares centre;
  double radius;
  Side side;

  /// The squared distance from the centre to the surface over (a, b), or infinity off the square.
  [[nodiscard]] double distance(double a, double b) const {
    if (!in_unit_square(a, b)) return std::numeric_limits<double>::infinity();
    return square(a - centre.a) + square(b - centre.b) + square(surface(a, b, side.level) - centre.both);
  }

  /// Whether even the box around the ball is clear of the surface.
  [[nodiscard]] bool box_is_clear() const {
    const auto range = [&](double middle) {
      return std::pair(std::max(middle - radius, 0.0), std::min(middle + radius, 1.0));
    };
    const auto [a_low, a_high] = range(centre.a);
    const auto [b_low, b_high] = range(centre.b);
    const double least =
        std::min(deviation(a_low), deviation(a_high)) * std::min(deviation(b_low), deviation(b_high));
    const double most = deviation(std::clamp(0.5, a_low, a_high)) * deviation(std::clamp(0.5, b_low, b_high));
    if (side.above)
      return centre.both - radius > a_high * b_high + std::max(side.level * least, side.level * most);
    return centre.both + radius < a_low * b_low + std::min(side.level * least, side.level * most);
  }
};

}  // namespace

bool within_paper_bound(const Shares& reference, const Shares& point, Side side) {
  const double da = point.a - reference.a;
  const double db = point.b - reference.b;
  const double sign = side.above ? -1 : 1;
  const double weight = -sign * side.level;
  double spread = 0;  // the product of the deviations, which is concave
  if (weight > 0) {
    const auto slope = [](double share) { return (1 - 2 * share) / (2 * share * (1 - share)); };
    spread = deviation(reference.a) * deviation(reference.b) *
             (1 + slope(reference.a) * da + slope(reference.b) * db);
  } else if (weight < 0) {
    if (!in_unit_square(point.a, point.b)) return false;
    spread = deviation(point.a) * deviation(point.b);
  }
  return sign * (point.both - point.a * point.b) + square(da + sign * db) / 4 + weight * spread < -1e-14;
}

bool ball_is_clear(const Shares& reference, const Shares& point, Side side) {
  const Shares centre{(reference.a + point.a) / 2, (reference.b + point.b) / 2,
                      (reference.both + point.both) / 2};
  const Ball ball{centre, std::hypot(point.a - centre.a, point.b - centre.b, point.both - centre.both), side};
  if (!in_unit_square(centre.a, centre.b)) return false;
  if (ball.box_is_clear()) return true;
  if ((centre.both > surface(centre.a, centre.b, side.level)) != side.above) return false;

  // A compass search over the disc under the ball, from its centre, with ever shorter steps.
  constexpr std::array<std::pair<int, int>, 8> compass{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  std::pair at(centre.a, centre.b);
  double nearest = ball.distance(at.first, at.second);
  for (double step = ball.radius / 2; step > ball.radius / 100 && nearest > square(ball.radius);) {
    const std::pair from = at;
    for (const auto& [east, north] : compass) {
      const std::pair next(std::clamp(from.first + east * step, 0.0, 1.0),
                           std::clamp(from.second + north * step, 0.0, 1.0));
      const double distance = ball.distance(next.first, next.second);
      if (distance >= nearest) continue;
      nearest = distance;
      at = next;
    }
    if (at == from) step /= 2;
  }
  return nearest > square(ball.radius);
}

}  // namespace cbmon
