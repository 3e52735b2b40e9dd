#pragma once

// The local test of every numeric function.
//
// A zone is the set where phi < 0. It is data: phi is the greatest of some convex, homogeneous pieces, each
// built from linear forms. So a zone is a convex cone, and a sum of points inside it is inside it.

#include <cmath>
#include <cstdint>

#include "kernels/numeric/exact_sum.hpp"
#include "kernels/portable.hpp"

namespace cbmon {

/// The error allowed for in a linear form, relative to the magnitudes in it. It is 2^13 roundings: enough for
/// the point, the coefficients and the sum together.
inline constexpr double zone_margin = 0x1p-40;

/// Elements [first, last) of one of a zone's arrays.
struct ZoneRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

struct ZoneEntry {
  Rounded coefficient;
  std::uint32_t coordinate = 0;
};

/// A convex function of the length e of a vector of linear forms, and of one more linear form g.
struct ZoneTerm {
  enum class Kind : std::uint8_t {
    root,         ///< sqrt(e^2 + g), where g is 0 or a squared length taken from Gram coordinates
    square_over,  ///< e^2 / g, infinite unless g > 0
    huber,        ///< the greatest t e - g t^2 / 2 for t in [0, 1]
  };

  Kind kind = Kind::root;
  ZoneRange vector;  ///< of forms
  ZoneRange g;       ///< of entries
  double weight = 1;
};

/// A linear form plus terms.
struct ZoneSum {
  ZoneRange linear;  ///< of entries
  ZoneRange terms;
};

/// One sum s, or three sums (s, -a, -b) that stand for the cone s < sqrt(a b).
struct ZonePiece {
  ZoneRange sums;
  double weight = 1;
};

/// A zone's arrays, on the host or the device. Owns nothing.
struct ZoneView {
  const ZoneEntry* entries = nullptr;
  const ZoneRange* forms = nullptr;  ///< ranges of entries
  const ZoneTerm* terms = nullptr;
  const ZoneSum* sums = nullptr;
  const ZonePiece* pieces = nullptr;
  std::uint32_t piece_count = 0;
};

namespace zone_bounds {

// Every operation is monotone in its operands, so it is enough to feed each the worse end of their ranges.

CBMON_SHARED Rounded form(const ZoneView& zone, ZoneRange entries, const Rounded* point) {
  Rounded sum;
  for (std::uint32_t i = entries.first; i < entries.last; ++i) {
    const ZoneEntry entry = zone.entries[i];
    sum.value += entry.coefficient.value * point[entry.coordinate].value;
    sum.size += entry.coefficient.size * point[entry.coordinate].size;
  }
  return sum;
}

CBMON_SHARED double most(Rounded x) { return x.value + zone_margin * x.size; }

CBMON_SHARED double term(const ZoneView& zone, const ZoneTerm& term, const Rounded* point) {
  const double margin = term.weight < 0 ? -zone_margin : zone_margin;
  double square = 0;
  for (std::uint32_t i = term.vector.first; i < term.vector.last; ++i) {
    const Rounded part = form(zone, zone.forms[i], point);
    const double length = fabs(part.value) + margin * part.size;
    square += length < 0 ? 0 : length * length;
  }
  const Rounded g = form(zone, term.g, point);
  if (term.kind == ZoneTerm::Kind::root) return sqrt(square + g.value + margin * g.size);
  const double divisor = g.value - margin * g.size;
  if (term.kind == ZoneTerm::Kind::square_over) return divisor > 0 ? square / divisor : HUGE_VAL;
  const double length = sqrt(square);
  return length < divisor ? square / (2 * divisor) : length - divisor / 2;
}

CBMON_SHARED double sum(const ZoneView& zone, ZoneSum sum, const Rounded* point) {
  Rounded total = form(zone, sum.linear, point);
  for (std::uint32_t i = sum.terms.first; i < sum.terms.last; ++i) {
    const double part = zone.terms[i].weight * term(zone, zone.terms[i], point);
    total.value += part;
    total.size += fabs(part);
  }
  return most(total);
}

CBMON_SHARED double piece(const ZoneView& zone, ZonePiece piece, const Rounded* point) {
  const double s = sum(zone, zone.sums[piece.sums.first], point);
  if (piece.sums.last - piece.sums.first == 1) return piece.weight * s;
  const double a = -sum(zone, zone.sums[piece.sums.first + 1], point);
  const double b = -sum(zone, zone.sums[piece.sums.first + 2], point);
  const double excess = s < 0 ? 0 : s;
  const double length = sqrt(excess * excess + (a - b) * (a - b) / 4);
  return piece.weight * most({length - (a + b) / 2, length + fabs(a) + fabs(b)});
}

}  // namespace zone_bounds

/// A number that is at least phi at `point`, whatever was rounded. Infinite where it cannot be worked out.
CBMON_SHARED double zone_phi(const ZoneView& zone, const Rounded* point) {
  double phi = -HUGE_VAL;
  for (std::uint32_t i = 0; i < zone.piece_count; ++i) {
    const double piece = zone_bounds::piece(zone, zone.pieces[i], point);
    if (!(fabs(piece) < HUGE_VAL)) return HUGE_VAL;
    phi = piece > phi ? piece : phi;
  }
  return phi;
}

}  // namespace cbmon
