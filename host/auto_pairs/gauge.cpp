#include "host/auto_pairs/gauge.hpp"

#include <array>

#include "kernels/varint.hpp"

namespace cbmon::auto_pairs {
namespace {

bool keeps_above(const Rule& rule, bool holding) { return holding == looks_upward(rule.comparison); }

/// Ratios are the powers of the fourth root of 2. Both ends must get the very same number from a code,
/// which a table and exact scaling ensure and `pow` would not.
double ratio_of(std::uint32_t code) {
  if (code == 0) return 0;
  constexpr std::array<double, 4> steps{1.0, 1.189207115, 1.414213562, 1.681792831};
  const auto half = static_cast<int>(code / 2);
  const int power = code % 2 == 1 ? half : -half;
  return std::ldexp(steps[power & 3], power >> 2);
}

}  // namespace

std::uint32_t ratio_code(const Rule& rule, bool holding, const PairTable& table) {
  const double ratio = touching_ratio(table, keeps_above(rule, holding));
  if (ratio == 0) return 0;
  return 1 + zigzag(static_cast<std::int32_t>(std::lround(4 * std::log2(ratio))));
}

std::optional<Gauge> Gauge::make(const Rule& rule, const Watch& watch) {
  const double level = level_of(rule, watch.firing).value;
  const std::optional<Cone> cone =
      cone_with_ratio(level, keeps_above(rule, watch.holding), ratio_of(watch.ratio));
  if (!cone) return std::nullopt;
  Gauge gauge;
  gauge.cone_ = *cone;
  if (gauge.cone_.t < 1e-6) gauge.cone_.t = 0;  // a smaller t is a smaller zone, and rounding grows as 1 / t
  gauge.implicit_ = watch.kind == Watch::Kind::implicit;
  gauge.holding_ = watch.holding;
  // Above a positive level the cone's own value is never lower than this, so nothing is lost there.
  gauge.rarity_weight_ = 2 * std::max(1 - std::abs(level), 1.0 / 64);
  gauge.min_count_ = static_cast<double>(rule.min_count);
  return gauge;
}

bool Gauge::certifies(const PairTable& known, double bounds) const {
  // A node without a joint record gives the implicit bound 0 untested. If no part has one, the correlation
  // is not positive; if one has, that part's excess is strictly below its bound.
  if (implicit_ && known.both == 0 && bounds == 0) return true;
  if (!(bounds + cone_excess(known) < 0)) return false;
  // Margins are whole numbers, so half a record absorbs any rounding.
  return !holding_ ||
         static_cast<double>(least_margin(known)) - bounds / rarity_weight_ > std::max(min_count_, 1.0) - 0.5;
}

Bound Gauge::bound_for(const PairTable& own) const {
  const double value = excess(own);
  if (!implicit_) return static_cast<Bound>(std::lround(value + room(value)));
  return own.both == 0 || value <= 0 ? 0 : static_cast<Bound>(std::ceil(value + value / 4));
}

}  // namespace cbmon::auto_pairs
