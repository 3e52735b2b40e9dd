#include "host/pairs/host_nodes.hpp"

#include <cmath>
#include <functional>
#include <limits>

#include "host/pairs/rival_tests.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

/// The reference plus k times a drift.
struct TestPoint {
  TestPoint(const PairTable& table, const PairDrift& drift, std::uint32_t nodes) {
    const auto moved = [&](std::int64_t count, std::int32_t change) {
      return static_cast<double>(count) + std::ldexp(static_cast<double>(nodes) * change, -drift_bits);
    };
    records = moved(table.records, drift.records);
    a = moved(table.a, drift.a);
    b = moved(table.b, drift.b);
    both = moved(table.both, drift.both);
  }

  [[nodiscard]] Shares shares() const { return {a / records, b / records, both / records}; }

  [[nodiscard]] bool comparison_holds(const Rule& rule, bool firing) const {
    if (std::min(a, b) < std::max(1.0, static_cast<double>(rule.min_count)) || std::max(a, b) >= records)
      return false;
    const double value = (records * both - a * b) / std::sqrt(a * (records - a) * b * (records - b));
    const double level = level_of(rule, firing).value;
    return satisfies(rule.comparison, (value > level ? 1 : 0) - (value < level ? 1 : 0));
  }

  double records, a, b, both;
};

/// Convex, and not positive where the drift is above the zone's floors.
double floors_value(const PairZone& zone, const PairDrift& drift) {
  const auto below = [](std::int32_t floor, std::int32_t count) {
    return static_cast<double>(floor) - count;
  };
  return std::max({below(zone.floor_a, drift.a), below(zone.floor_b, drift.b),
                   below(zone.floor_not_a, drift.records - drift.a),
                   below(zone.floor_not_b, drift.records - drift.b)});
}

}  // namespace

HostPairNodes::HostPairNodes(Run& run, const PairPlan& plan)
    : PairNodes(run, plan), protocol_(run.protocol), installed_(plan.view->conditions.size()) {
  for (std::uint32_t condition = 0; condition < installed_.size(); ++condition) {
    installed_[condition].rule = plan.view->rule_of(condition).rule;
  }
}

void HostPairNodes::install(std::span<const std::uint32_t> conditions,
                            std::span<const PairReference> references, std::uint32_t nodes) {
  PairNodes::install(conditions, references, nodes);
  all_nodes_ = nodes;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    Installed& installed = installed_[conditions[i]];
    installed = {installed.rule, references[i], last_zones()[i], !inside(last_zones()[i], {})};
  }
}

void HostPairNodes::values(std::span<const Cell> cells, std::vector<double>& values) {
  read_drifts(cells, drifts_);
  values.resize(cells.size());
  parallel_ranges(cells.size(), 4096, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const Installed& installed = installed_[cells[i].condition];
      if (installed.empty) {
        values[i] = drifts_[i] == PairDrift{} ? 0 : std::numeric_limits<double>::infinity();
        continue;
      }
      const ConePoint point = cone_point(installed.zone, drifts_[i]);
      values[i] = std::max(cone_value(point.s, point.u, point.v, installed.zone.t),
                           floors_value(installed.zone, drifts_[i]));
    }
  });
}

std::uint64_t HostPairNodes::check(std::vector<Cell>& violations) {
  violations.clear();
  sweep_.run(installed_.size(), std::identity(), changed_nodes(), [&](std::span<const Cell> cells) {
    read_drifts(cells, drifts_);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (drifts_[i] != PairDrift{} && !passes(installed_[cells[i].condition], drifts_[i]))
        violations.push_back(cells[i]);
    }
  });
  return installed_.size() * changed_nodes().size();
}

bool HostPairNodes::passes(const Installed& installed, const PairDrift& drift) const {
  const auto& [table, stance, firing] = installed.reference;
  const Rule& rule = *installed.rule;
  const PairZone& zone = installed.zone;
  if (stance != Stance::failing && stance != Stance::holding) return inside(zone, drift);

  const TestPoint point(table, drift, all_nodes_);
  const bool holding = stance == Stance::holding;
  if (protocol_ == Protocol::rlv) return point.comparison_holds(rule, firing) == holding;

  const Side side{level_of(rule, firing).value, holding == looks_upward(rule.comparison)};
  const bool is_half_space = zone.u.a == 0 && zone.u.both == 0 && zone.v.b == 0;
  if (installed.empty || is_half_space || undefined(table, 1) || std::abs(side.level) >= 1)
    return inside(zone, drift);
  // The pooled shares are a weighted mean of the nodes' points only if each of those has records.
  if (point.records <= 0 || floors_value(zone, drift) > 0) return false;
  const Shares reference = TestPoint(table, {}, 1).shares();
  return (protocol_ == Protocol::gm ? ball_is_clear : within_paper_bound)(reference, point.shares(), side);
}

}  // namespace cbmon
