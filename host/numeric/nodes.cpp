#include "host/numeric/sync.hpp"

namespace cbmon::numeric {
namespace {

// Calls `visit(condition, nodes)` for each stretch of cells that have the same condition.
template <class Visit>
void for_each_condition(std::span<const Cell> cells, Visit visit) {
  std::vector<std::uint32_t> nodes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    nodes.push_back(cells[i].node);
    if (i + 1 < cells.size() && cells[i + 1].condition == cells[i].condition) continue;
    visit(cells[i].condition, nodes);
    nodes.clear();
  }
}

}  // namespace

Plan::Plan(std::shared_ptr<const Feed> whole, const Feed::View& view)
    : feed(std::move(whole)), window(view.window) {
  std::vector<Ensemble> ensembles;
  for (std::uint32_t i = view.first; i < view.last; ++i)
    ensembles.emplace_back(feed->ensemble().rules().subspan(i, 1));
  conditions = std::make_shared<const std::vector<Ensemble>>(std::move(ensembles));
}

Nodes::Nodes(Run& run, const Plan& plan)
    : plan_(plan),
      selection_(plan.feed->selection()),
      window_(plan.window, run.rules.max_age),
      has_zone_(plan.conditions->size()) {
  for (const Ensemble& condition : *plan.conditions) {
    talliers_.emplace_back(condition);
    drifts_.emplace_back(condition, run.use_backend());
  }
}

std::uint64_t Nodes::apply(const Tick& tick) {
  selected_ = nullptr;  // so that the selection can reuse its memory
  selected_ = selection_.apply(tick.records);
  window_.advance(tick, selected_);
  movement_.set(tick.nodes, window_.added(), window_.expired());
  std::uint64_t updates = 0;
  for (std::size_t condition = 0; condition < drifts_.size(); ++condition) {
    drifts_[condition].grow(tick.nodes);
    if (!window_.changed()) continue;
    talliers_[condition].load(movement_);
    updates += drifts_[condition].apply(talliers_[condition]);
  }
  return updates;
}

std::uint64_t Nodes::check(std::vector<Cell>& violations) {
  std::uint64_t checks = 0;
  for (std::uint32_t condition = 0; condition < drifts_.size(); ++condition)
    checks += check_zone(condition, violations);
  return checks;
}

std::uint64_t Nodes::check_zone(std::uint32_t condition, std::vector<Cell>& violations) {
  const std::span<const std::uint32_t> nodes = changed_nodes();
  find_phi(condition, nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (has_zone_[condition] ? !(phi_[i] < 0) : phi_[i] != 0) violations.push_back({condition, nodes[i]});
  }
  return has_zone_[condition] ? nodes.size() : 0;
}

void Nodes::values(std::span<const Cell> cells, std::vector<double>& values) {
  values.clear();
  for_each_condition(cells, [&](std::uint32_t condition, std::span<const std::uint32_t> nodes) {
    find_phi(condition, nodes);
    values.insert(values.end(), phi_.begin(), phi_.end());
  });
}

void Nodes::find_phi(std::uint32_t condition, std::span<const std::uint32_t> nodes) {
  if (has_zone_[condition]) {
    drifts_[condition].check(nodes, phi_);
    return;
  }
  phi_.clear();
  // Without a zone a node reports every change, but a record that replaces its equal is none.
  drifts_[condition].read(nodes, false, read_);
  for (const Tally& drift : read_)
    phi_.push_back(drift.moments.limbs().count == 0 && drift.counts.empty() ? 0 : HUGE_VAL);
}

void Nodes::read_drifts(std::span<const Cell> cells, std::vector<Tally>& drifts) {
  drifts.clear();
  for_each_condition(cells, [&](std::uint32_t condition, std::span<const std::uint32_t> nodes) {
    drifts_[condition].read(nodes, false, read_);
    drifts.insert(drifts.end(), read_.begin(), read_.end());
  });
}

void Nodes::write_drifts(std::span<const Cell> cells, std::span<const Tally> drifts) {
  const Tally* next = drifts.data();
  for_each_condition(cells, [&](std::uint32_t condition, std::span<const std::uint32_t> nodes) {
    drifts_[condition].read(nodes, true, read_);
    for (Tally& drift : read_) drift = *next++;
    drifts_[condition].add(nodes, read_);
  });
}

void Nodes::poll(std::span<const std::uint32_t> conditions, std::vector<Tally>& totals, Traffic& traffic) {
  totals.assign(conditions.size(), {});
  std::uint64_t at_rest = 0;  // the answer of a node that has not moved
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const std::uint64_t zero_bytes = size_of(ensemble_of(conditions[i]), {});
    at_rest += zero_bytes;
    const std::vector<std::uint32_t> moved = drifts_[conditions[i]].moved();
    drifts_[conditions[i]].read(moved, true, read_);
    for (std::size_t at = 0; at < moved.size(); ++at) {
      traffic.add(moved[at], size_of(ensemble_of(conditions[i]), read_[at]) - zero_bytes);
      totals[i] += read_[at];
    }
  }
  traffic.add_section_for_all(at_rest);
}

void Nodes::install(std::span<const std::uint32_t> conditions, const Charters& charters,
                    std::uint32_t /*nodes*/) {
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    has_zone_[conditions[i]] = charters[i] != nullptr;
    if (charters[i]) drifts_[conditions[i]].install(*charters[i]);
  }
}

}  // namespace cbmon::numeric
