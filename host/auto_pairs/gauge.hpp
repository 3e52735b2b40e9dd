#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "host/pairs/cone.hpp"

namespace cbmon::auto_pairs {

/// How the withholding nodes watch one condition.
struct Watch {
  enum class Kind : std::uint8_t {
    implicit,  ///< a node speaks only if its own counts look correlated
    bounded,   ///< it keeps the coordinator's bound on its excess true and roughly tight
    exact,     ///< it sends every change of the four counters
  };

  Kind kind = Kind::implicit;
  // These choose the Gauge of a bounded condition. Left as they are, they give the implicit one.
  bool holding = false;     ///< whether the comparison is to keep holding, or to keep failing
  bool firing = false;      ///< which chooses the level
  std::uint32_t ratio = 0;  ///< the code of the cone's r: 0 for 0, or from `ratio_code`

  friend bool operator==(const Watch&, const Watch&) = default;
};

/// Whether the rule's pairs can be watched with no word from the coordinator: it must be quiet where
/// keywords do not occur together.
[[nodiscard]] inline bool has_implicit_watch(const Rule& rule) {
  return looks_upward(rule.comparison) && rule.threshold.value > 0;
}

/// Above every code of a ratio that a table can give.
inline constexpr std::uint32_t ratio_codes = 1 << 10;

/// The code of the cone that comes closest to the threshold near `table`.
[[nodiscard]] std::uint32_t ratio_code(const Rule& rule, bool holding, const PairTable& table);

/// An upper bound on a node's excess, in halves of a record.
using Bound = std::int32_t;

/// The safe function of one condition. It is convex and homogeneous, so its value at the pooled counts is
/// at most the sum of its values at any parts of them; and where that is negative, the condition keeps its
/// state. A part's value is its *excess*.
class Gauge {
 public:
  /// Nothing if no table is on that side of the level.
  [[nodiscard]] static std::optional<Gauge> make(const Rule& rule, const Watch& watch);

  /// In halves of a record, and never too low.
  [[nodiscard]] double excess(const PairTable& table) const {
    const double value = cone_excess(table);
    return holding_ ? std::max(value, -rarity_weight_ * static_cast<double>(least_margin(table))) : value;
  }

  /// Whether the state is certain, from the counts that the coordinator has and the sum of the bounds on
  /// all the others.
  [[nodiscard]] bool certifies(const PairTable& known, double bounds) const;

  /// The bound that a node with these counts gives.
  [[nodiscard]] Bound bound_for(const PairTable& own) const;
  /// The same, but `current` for as long as that is true and not far too high.
  [[nodiscard]] Bound revise(Bound current, const PairTable& own) const {
    if (implicit_ && own.both == 0) return 0;
    const double value = excess(own);
    const bool stands = value <= current && (implicit_ || current - value <= tolerance(value));
    return stands ? current : bound_for(own);
  }

  /// How far above the excess a fresh bound lies. It grows with the excess, so that a node far from the
  /// threshold stays silent through large changes.
  [[nodiscard]] static double room(double excess) { return std::max(1.0, std::abs(excess) / 4); }

 private:
  /// How far above the excess a bound may come to lie. Slack that grows with a filling window is reported
  /// each time that it triples.
  static double tolerance(double excess) { return std::max(2.0, std::abs(excess) * 3 / 4); }

  static std::int64_t least_margin(const PairTable& table) {
    return std::min({table.a, table.b, table.records - table.a, table.records - table.b});
  }

  [[nodiscard]] double cone_excess(const PairTable& table) const {
    constexpr double rounding = 1e-9;  // ten times the worst error of a cone, for each record
    return 2 * (cone_.value(table) + rounding * static_cast<double>(table.records));
  }

  Cone cone_;
  bool implicit_ = false;
  bool holding_ = false;
  /// A comparison holds only while the pair is defined. So a holding gauge is never below minus this
  /// times any margin of the table, and the bounds on it also bound the margins from below.
  double rarity_weight_ = 0;
  double min_count_ = 1;
};

/// The bound that both ends assume, with no message, when a condition gets this gauge. If it was exact,
/// both know the node's counts. Otherwise it goes from bounded to implicit with the same function.
[[nodiscard]] inline Bound bound_after_change(const Gauge& gauge, Watch::Kind before, Bound bound,
                                              const PairTable& own) {
  return before == Watch::Kind::exact ? gauge.bound_for(own) : std::max(bound, 0);
}

}  // namespace cbmon::auto_pairs
