#include "host/functions/quadratic.hpp"

#include <algorithm>

#include "host/arithmetic/jet.hpp"
#include "host/functions/evaluate.hpp"

namespace cbmon::numeric {
namespace {

// A Hessian costs the square of the variables, and tuning each radius the cube.
constexpr std::size_t max_variables = 64;
constexpr std::size_t max_tuned_variables = 10;

Jet differentiate(const Ceiling& ceiling, const std::vector<double>& radii) {
  std::vector<Jet> variables;
  for (std::size_t i = 0; i < radii.size(); ++i) variables.emplace_back(ceiling.centre[i], radii, i);
  return evaluate_at<Jet>(ceiling.formula, variables);
}

// Looks for the radii that give the greatest room: a product of the distances from the centre to the edge
// of the zone, both ways along each axis. That measure does not depend on the variables' units.
class Search {
 public:
  Search(const Ceiling& ceiling, const Box& reach)
      : ceiling_(ceiling), no_radii_(reach.size()), at_centre_(differentiate(ceiling, no_radii_)) {
    for (std::size_t i = 0; i < reach.size(); ++i) {
      const double centre = ceiling.centre[i];
      radii_.push_back(std::min(centre - reach[i].low(), reach[i].high() - centre));
      ample_.push_back(std::max(64 * radii_[i], 4 * std::abs(centre)));
    }
  }

  std::optional<Quadratic> run(const Box& rival) {
    if (!at_centre_.smooth() || std::ranges::min(radii_) <= 0) return std::nullopt;
    constexpr int max_halvings = 48;
    for (int i = 0; i < max_halvings && !attempt(radii_); ++i) {
      for (double& radius : radii_) radius /= 2;
    }
    if (!best_) return std::nullopt;
    constexpr int max_rounds = 8;
    for (int round = 0; round < max_rounds; ++round) {
      bool improved = tune(0, radii_.size());
      if (radii_.size() <= max_tuned_variables) {
        for (std::size_t i = 0; i < radii_.size(); ++i) improved = tune(i, i + 1) || improved;
      }
      if (!improved) break;
    }
    return best_room_ > room_of(rival) ? best_ : std::nullopt;
  }

 private:
  // Doubles or halves the radii [first, last) for as long as that helps.
  bool tune(std::size_t first, std::size_t last) {
    bool improved = false;
    for (const double factor : {2.0, 0.5}) {
      for (std::vector<double> radii = radii_;; improved = true) {
        for (std::size_t i = first; i < last; ++i) radii[i] *= factor;
        if (!attempt(radii)) break;
      }
    }
    return improved;
  }

  // Keeps these radii if they are clearly better than the best so far.
  bool attempt(const std::vector<double>& radii) {
    std::optional<Quadratic> bound = bound_within(radii);
    const double room = bound ? room_of(*bound) : -HUGE_VAL;
    if (!(room > best_room_ + 0.01)) return false;
    best_ = std::move(bound);
    best_room_ = room;
    radii_ = radii;
    return true;
  }

  // Taylor's remainder averages the Hessian along the way from the centre, with the weight 2 (1 - t) at the
  // part t of it. Most of that falls in small boxes, where intervals are tight.
  [[nodiscard]] std::optional<std::vector<Interval>> mean_hessian(const std::vector<double>& radii) const {
    const std::size_t size = radii.size();
    const int shells = size <= max_tuned_variables ? 4 : 1;
    std::vector<Interval> mean(size * size);
    std::vector<double> inner = radii;
    for (int shell = shells; shell > 0; --shell) {
      for (std::size_t i = 0; i < size; ++i) inner[i] = radii[i] * shell / shells;
      const Jet jet = differentiate(ceiling_, inner);
      if (!jet.smooth()) return std::nullopt;
      const Interval weight((2.0 * (shells - shell) + 1) / (shells * shells));
      for (std::size_t i = 0; i < mean.size(); ++i)
        mean[i] = mean[i] + weight * jet.hessian(i / size, i % size);
    }
    return mean;
  }

  // Taylor's theorem, with each 2 d_i d_j bounded by d_i^2 r_j / r_i + d_j^2 r_i / r_j.
  [[nodiscard]] std::optional<Quadratic> bound_within(const std::vector<double>& radii) const {
    const std::optional<std::vector<Interval>> hessian = mean_hessian(radii);
    if (!hessian) return std::nullopt;
    Interval value = at_centre_.value();
    Quadratic bound;
    for (std::size_t i = 0; i < radii.size(); ++i) {
      const Interval radius = Interval::point(radii[i]);
      const Interval* row = hessian->data() + i * radii.size();
      Interval curvature = row[i];
      for (std::size_t j = 0; j < radii.size(); ++j) {
        if (j != i) curvature = curvature + abs(row[j]) * Interval::point(radii[j]) / radius;
      }
      if (!curvature.known()) return std::nullopt;
      const Interval slope = at_centre_.gradient(i);
      value = value + Interval::point(slope.width()) * radius;
      bound.axes.push_back({radii[i], slope.middle(), std::max(curvature.high(), 0.0)});
    }
    bound.value = value.high();
    return bound.value < ceiling_.level ? std::optional(bound) : std::nullopt;
  }

  // The logarithm of the room.
  [[nodiscard]] double room_of(const Quadratic& bound) const {
    const double slack = ceiling_.level - bound.value;
    double room = 0;
    for (std::size_t i = 0; i < bound.axes.size(); ++i) {
      const auto [radius, slope, curvature] = bound.axes[i];
      const double steep = std::abs(slope) + std::sqrt(slope * slope + 2 * curvature * slack);
      const double uphill = steep > 0 ? 2 * slack / steep : HUGE_VAL;
      const double downhill = curvature > 0 ? steep / curvature : HUGE_VAL;
      room += worth(i, std::min(uphill, radius), std::min(downhill, radius));
    }
    return room;
  }

  [[nodiscard]] double room_of(const Box& box) const {
    double room = 0;
    for (std::size_t i = 0; i < box.size(); ++i) {
      room += worth(i, ceiling_.centre[i] - box[i].low(), box[i].high() - ceiling_.centre[i]);
    }
    return room;
  }

  // The nearer edge is the one that drifts reach, so it counts for more.
  [[nodiscard]] double worth(std::size_t variable, double one_way, double other_way) const {
    constexpr double near_weight = 8;
    return near_weight * std::log(std::min({one_way, other_way, ample_[variable]})) +
           std::log(std::min(std::max(one_way, other_way), ample_[variable]));
  }

  const Ceiling& ceiling_;
  std::vector<double> no_radii_;
  Jet at_centre_;
  std::vector<double> radii_;
  std::vector<double> ample_;  // the distances beyond which more is worth nothing
  std::optional<Quadratic> best_;
  double best_room_ = -HUGE_VAL;
};

}  // namespace

std::optional<Quadratic> widest_quadratic(const Ceiling& ceiling, const Box& reach, const Box& rival) {
  return reach.size() > max_variables ? std::nullopt : Search(ceiling, reach).run(rival);
}

}  // namespace cbmon::numeric
