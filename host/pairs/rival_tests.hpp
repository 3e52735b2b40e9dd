#pragma once

// The local tests that `compare` sets beside ours. They work, as published, on the shares of records.

namespace cbmon {

/// The shares of records that contain a, b and both. A node's point need not be a proper table.
struct Shares {
  double a = 0;
  double b = 0;
  double both = 0;
};

/// What is to be kept true: the correlation is above, or below, a level in (-1, 1).
struct Side {
  double level = 0;
  bool above = false;
};

/// The paper's convex bound: the constraint is split into a convex part and a concave one, and the
/// concave part is replaced by its tangent at the reference, whose shares must be within (0, 1).
[[nodiscard]] bool within_paper_bound(const Shares& reference, const Shares& point, Side side);

/// Geometric monitoring: the ball whose diameter runs from the reference to the point avoids the
/// threshold surface. The search for the surface's nearest point can only err by accepting.
[[nodiscard]] bool ball_is_clear(const Shares& reference, const Shares& point, Side side);

}  // namespace cbmon
