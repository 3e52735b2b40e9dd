#include "host/auto_pairs/planner.hpp"

#include <algorithm>

namespace cbmon::auto_pairs {
namespace {

/// A listed condition costs a node up to about a byte a review, and one that is dropped too early costs it
/// a round. So it stays listed until it may have cost as much.
constexpr std::uint64_t reviews_listed = 2 * header_bytes;

/// A try visits every node. So a condition that has long had no room is tried ever more rarely, up to this.
constexpr std::uint64_t longest_rest = 8;

void sort_by_slot(WatchChanges& changes) {
  std::sort(changes.begin(), changes.end(),
            [](const WatchChange& x, const WatchChange& y) { return x.slot < y.slot; });
}

/// All that speaks for a correlation under an implicit gauge, in the units of a Bound.
double evidence(const PairTable& known, double bounds) {
  return bounds + 2 * static_cast<double>(known.both);
}

}  // namespace

Planner::Planner(const PairView& view, const CentralView& central, const Withheld& withheld)
    : view_(view),
      central_(central),
      withheld_(withheld),
      polled_at_(view.conditions.size()),
      next_try_(view.conditions.size()) {}

WatchChanges Planner::poll(const std::vector<std::uint32_t>& doubts) {
  WatchChanges changes;
  auto doubt = doubts.begin();
  for (std::uint32_t condition = 0; condition < view_.conditions.size(); ++condition) {
    if (doubt != doubts.end() && *doubt == condition) {
      ++doubt;
    } else if (!has_evidence(condition) || !near_doubt(condition)) {
      continue;
    }
    changes.push_back({withheld_.list().slot_of(condition), {Watch::Kind::exact}});
    polled_at_[condition] = next_try_[condition] = reviews_;
  }
  sort_by_slot(changes);
  return changes;
}

bool Planner::has_evidence(std::uint32_t condition) const {
  return withheld_.bounds(condition) != 0 || central_.tally().count(view_.conditions[condition].both) != 0 ||
         withheld_.list().is_listed(condition);
}

bool Planner::near_doubt(std::uint32_t condition) const {
  const WatchList& list = withheld_.list();
  const auto bounds = static_cast<double>(withheld_.bounds(condition));
  const Watch::Kind kind = list.watch(condition).kind;
  if (kind == Watch::Kind::exact) return false;
  const PairTable table = known(condition);
  const double worse = kind == Watch::Kind::implicit ? evidence(table, bounds) / 2
                                                     : static_cast<double>(withheld_.accounts().size()) / 2;
  if (kind == Watch::Kind::implicit) {
    PairTable worst = table;  // bounds are in halves of a joint record
    worst.both += static_cast<std::int64_t>(bounds + worse) / 2 + 1;
    if (worst.both <= std::min(table.a, table.b) && list.plainly_quiet(worst)) return false;
  }
  return !list.gauge(condition).certifies(table, bounds + worse);
}

std::size_t Planner::relax(WatchChanges& changes) {
  ++reviews_;
  const std::vector<WatchList::Entry>& listed = withheld_.list().listed();
  const std::size_t given = changes.size();
  std::size_t next_given = 0;
  std::size_t freed = 0;
  for (std::uint32_t slot = 0; slot < listed.size(); ++slot) {
    const WatchList::Entry& entry = listed[slot];
    if (next_given < given && changes[next_given].slot == slot) {
      ++next_given;
      continue;
    }
    if (reviews_ < next_try_[entry.condition]) continue;
    if (const std::optional<Watch> watch = cheaper_watch(entry)) {
      changes.push_back({slot, *watch});
      if (entry.watch.kind == Watch::Kind::exact) ++freed;
    } else {
      next_try_[entry.condition] =
          reviews_ + std::min((reviews_ - polled_at_[entry.condition]) / 2, longest_rest);
    }
  }
  sort_by_slot(changes);
  return freed;
}

std::optional<Watch> Planner::cheaper_watch(const WatchList::Entry& entry) const {
  if (entry.watch.kind == Watch::Kind::exact) return after_exact(entry.condition);
  const bool has_implicit_gauge = entry.watch == Watch{Watch::Kind::bounded};
  if (has_implicit_gauge && may_become_implicit(entry.condition) &&
      implicit_has_room(entry.condition, entry.watch.kind)) {
    return Watch{};
  }
  return std::nullopt;
}

std::optional<Watch> Planner::after_exact(std::uint32_t condition) const {
  const Rule& rule = *view_.rule_of(condition).rule;
  const bool firing = central_.alerts().state(condition).firing();
  const PairTable pooled = withheld_.pooled(view_.conditions[condition], known(condition));
  const bool holding = comparison_holds(rule, firing, pooled);
  // No gauge keeps `min_together` from allowing or forbidding the start.
  if (holding && !firing && rule.min_together != 0) return std::nullopt;

  if (may_become_implicit(condition) &&
      withheld_.list().implicit_gauge(condition).certifies(pooled, evidence(pooled, 0)) &&
      implicit_has_room(condition, Watch::Kind::exact)) {
    return Watch{};
  }
  // The ratio 0 comes first because it suits any number of records, and is the shortest to send.
  for (const std::uint32_t ratio : {0U, ratio_code(rule, holding, pooled)}) {
    const Watch watch{Watch::Kind::bounded, holding, firing, ratio};
    if (bounded_has_room(condition, watch, pooled)) return watch;
  }
  return std::nullopt;
}

bool Planner::may_become_implicit(std::uint32_t condition) const {
  return reviews_ - polled_at_[condition] >= reviews_listed && central_.alerts().state(condition).idle() &&
         has_implicit_watch(*view_.rule_of(condition).rule);
}

bool Planner::implicit_has_room(std::uint32_t condition, Watch::Kind before) const {
  const Gauge& gauge = withheld_.list().implicit_gauge(condition);
  double bounds = 0;
  for (const auto& [node, account] : withheld_.accounts()) {
    bounds += bound_after_change(gauge, before, account.bound(condition),
                                 account.told.table(view_.conditions[condition]));
  }
  const PairTable table = known(condition);
  return gauge.certifies(table, bounds + evidence(table, bounds));
}

bool Planner::bounded_has_room(std::uint32_t condition, const Watch& watch, const PairTable& pooled) const {
  const std::optional<Gauge> gauge = Gauge::make(*view_.rule_of(condition).rule, watch);
  // Each node takes up two rooms of at least 1, so most conditions can be turned down at once.
  if (!gauge || !gauge->certifies(pooled, 2 * static_cast<double>(withheld_.accounts().size()))) return false;
  double bounds = 0;
  for (const auto& [node, account] : withheld_.accounts()) {
    const PairTable own = account.told.table(view_.conditions[condition]);
    bounds += gauge->bound_for(own) + Gauge::room(gauge->excess(own));
  }
  return gauge->certifies(known(condition), bounds);
}

}  // namespace cbmon::auto_pairs
