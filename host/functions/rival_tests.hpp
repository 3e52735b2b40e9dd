#pragma once

// The local tests that `compare` sets beside ours. As published, they work on means and in plain doubles.

#include <array>
#include <cstdint>

namespace cbmon::numeric {

enum class Rival : std::uint8_t {
  paper,      ///< the convex bound of Lazerson, Keren and Schuster
  spheres,    ///< geometric monitoring: the ball with the reference and the point as a diameter is all safe
  own_value,  ///< the function itself at the node's point, which can miss alerts
};

/// The inner products of four vectors: x and y at a node's point, and x0 and y0 at the reference.
struct Geometry {
  std::array<std::array<double, 4>, 4> products{};

  /// The same with y and y0 negated.
  [[nodiscard]] Geometry flipped() const;
};

// Whether the test keeps the function below `level`. `rival` is `paper` or `spheres`.
[[nodiscard]] bool inner_product_stays_below(Rival rival, const Geometry& geometry, double level);
[[nodiscard]] bool cosine_stays_below(Rival rival, const Geometry& geometry, double level);

}  // namespace cbmon::numeric
