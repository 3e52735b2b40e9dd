#include "host/functions/box.hpp"

#include <algorithm>

#include "host/functions/evaluate.hpp"

namespace cbmon::numeric {
namespace {

// One side of a box, and the step by which it will next try to move out.
struct Face {
  std::size_t variable = 0;
  double step = 0;  // negative on the low side
};

// Moves a face out if the slab that it sweeps is safe. Judging one thin slab at a time keeps intervals tight.
bool advance(const Ceiling& ceiling, Box& box, Face face) {
  const Interval before = box[face.variable];
  const Range limits = ceiling.limits[face.variable];
  const Interval slab = face.step < 0
                            ? Interval(std::max(before.low() + face.step, limits.low), before.low())
                            : Interval(before.high(), std::min(before.high() + face.step, limits.high));
  box[face.variable] = slab;
  const bool safe = slab.width() > 0 && ceiling.holds_on(box);
  box[face.variable] =
      safe ? Interval(std::min(before.low(), slab.low()), std::max(before.high(), slab.high())) : before;
  return safe;
}

// Moves the faces out in turn, until the steps of each are small beside the way that it has come.
void grow(const Ceiling& ceiling, Box& box, std::vector<Face> faces, double growth) {
  constexpr int rounds = 48;
  constexpr double precision = 1.0 / 64;
  for (int round = 0; round < rounds && !faces.empty(); ++round) {
    for (Face& face : faces) face.step *= advance(ceiling, box, face) ? growth : 1.0 / 3;
    std::erase_if(faces, [&](Face face) {
      const double end = face.step < 0 ? box[face.variable].low() : box[face.variable].high();
      return std::abs(face.step) <= precision * std::abs(end - ceiling.centre[face.variable]);
    });
  }
}

}  // namespace

bool Ceiling::holds_on(std::span<const Interval> box) const {
  return evaluate_at(formula, box).high() < level;
}

Box centre_of(const Ceiling& ceiling) {
  Box box;
  for (const double value : ceiling.centre) box.push_back(Interval::point(value));
  return box;
}

Box axis_reach(const Ceiling& ceiling) {
  Box reach;
  for (std::size_t i = 0; i < ceiling.centre.size(); ++i) {
    Box box = centre_of(ceiling);
    const double step = (ceiling.centre[i] == 0 ? 1 : std::abs(ceiling.centre[i])) / 16;
    grow(ceiling, box, {{i, -step}, {i, step}}, 2);
    reach.push_back(box[i]);
  }
  return reach;
}

Box safe_box(const Ceiling& ceiling, const Box& reach) {
  if (reach.size() == 1) return reach;
  // Small, even steps share the room out among the variables. A side with no end in sight starts as its
  // opposite does, or it would take all of the room.
  const double share = 1 / (8 * static_cast<double>(reach.size()));
  std::vector<Face> faces;
  for (std::size_t i = 0; i < reach.size(); ++i) {
    const double down = ceiling.centre[i] - reach[i].low();
    const double up = reach[i].high() - ceiling.centre[i];
    const double most = std::max(4 * std::min(down, up), std::abs(ceiling.centre[i]));
    const double cap = most > 0 ? most : HUGE_VAL;
    faces.push_back({i, -share * std::min(down, cap)});
    faces.push_back({i, share * std::min(up, cap)});
  }
  Box box = centre_of(ceiling);
  grow(ceiling, box, faces, 1.25);
  return box;
}

}  // namespace cbmon::numeric
