#include "host/pairs/sites.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/varint.hpp"

namespace cbmon {

PairSites::PairSites(Run& run, const PairPlan& plan)
    : plan_(plan),
      selection_(plan.feed->selection),
      now_{Window(plan.view->window, run.rules.max_age),
           make_pair_bank(run.use_backend(), plan.feed->index, plan.view->conditions),
           {}},
      place_(plan.feed->index.counters()) {
  if (plan.view->before == 0) return;
  before_.emplace(
      Period{Window({Extent::Unit::time, plan.view->before}, std::nullopt, plan.view->window.length),
             make_pair_bank(run.use_backend(), plan.feed->index, {}),
             {}});
}

std::uint64_t PairSites::Period::advance(const Tick& tick, const std::shared_ptr<const Records>& records) {
  window.advance(tick, records);
  bank->grow(tick.nodes);
  return bank->apply(batch_of(window.added()), batch_of(window.expired()));
}

std::uint64_t PairSites::apply(const Tick& tick) {
  nodes_ = tick.nodes;
  const std::shared_ptr<const Records> records = selection_.apply(tick.records);
  const std::uint64_t updates = now_.advance(tick, records) + (before_ ? before_->advance(tick, records) : 0);
  records_ += now_.window.added().size() - now_.window.expired().size();
  require_window_fits(records_);
  return updates;
}

void PairSites::read_drifts(std::span<const Cell> cells, std::vector<PairDrift>& drifts) const {
  drifts.resize(cells.size());
  now_.bank->read_drifts(cells, drifts);
}

std::uint32_t PairSites::drift_bytes(const PairDrift& drift) {
  return varint_size(zigzag(drift.records)) + varint_size(zigzag(drift.a)) + varint_size(zigzag(drift.b)) +
         varint_size(zigzag(drift.both));
}

std::uint32_t PairSites::place_of(std::uint32_t counter) {
  std::uint32_t& place = place_[counter];
  if (place >= polled_.size() || polled_[place] != counter) {
    place = static_cast<std::uint32_t>(polled_.size());
    polled_.push_back(counter);
  }
  return place;
}

void PairSites::poll(std::span<const std::uint32_t> conditions, std::vector<PairFacts>& facts,
                     Traffic& traffic) {
  polled_.clear();
  place_of(records_counter);
  for (const std::uint32_t condition : conditions) {
    const auto& [a, b, both] = plan_.view->conditions[condition];
    for (const std::uint32_t counter : {a, b, both}) place_of(counter);
  }
  now_.bank->sum(polled_, now_.sums);
  if (before_) before_->bank->sum(polled_, before_->sums);
  if (before_) require_window_fits(before_->sums.totals.front());
  for (std::uint32_t node = 0; node < nodes_; ++node) {
    traffic.add_section(node, now_.sums.node_bytes[node] + (before_ ? before_->sums.node_bytes[node] : 0));
  }

  facts.clear();
  for (const std::uint32_t condition : conditions) {
    const PairCondition& counters = plan_.view->conditions[condition];
    const auto table = [&](const CounterSums& sums) {
      const auto total = [&](std::uint32_t counter) {
        return static_cast<std::int64_t>(sums.totals[place_[counter]]);
      };
      return PairTable{total(records_counter), total(counters.a), total(counters.b), total(counters.both)};
    };
    facts.push_back({table(now_.sums), now_.sums.holders[place_[counters.both]],
                     before_ ? table(before_->sums) : PairTable{}});
  }
}

std::uint64_t PairSites::reference_bytes(std::span<const PairReference> references) const {
  std::uint64_t bytes = (references.size() + 1) / 2;
  for (const std::uint64_t total : now_.sums.totals) bytes += varint_size(total);
  return bytes;
}

void PairSites::install(std::span<const std::uint32_t> conditions,
                        std::span<const PairReference> references) {
  zones_.resize(conditions.size());
  parallel_ranges(conditions.size(), 256, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      zones_[i] = make_zone(*plan_.view->rule_of(conditions[i]).rule, references[i], nodes_);
    }
  });
  now_.bank->install(conditions, zones_);
}

Time PairSites::next_event() const {
  return std::min(now_.window.next_event(), before_ ? before_->window.next_event() : never);
}

}  // namespace cbmon
