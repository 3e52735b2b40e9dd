#include "host/numeric/tallier.hpp"

namespace cbmon::numeric {

Tallier::Tallier(const Ensemble& ensemble)
    : ensemble_(&ensemble),
      added_(ensemble.layout()),
      expired_(ensemble.layout()),
      accumulator_(ensemble.counters()) {}

void Tallier::load(const Movement& movement) {
  movement_ = &movement;
  added_.load(*movement.added().records, movement.added().order);
  expired_.load(*movement.expired().records, movement.expired().order);
}

void Tallier::add_moments(std::size_t first, std::size_t last, Sums& moments) const {
  if (first == last) return;
  const std::vector<NodeRun>& in = movement_->added().runs;
  const std::vector<NodeRun>& out = movement_->expired().runs;
  added_.add_to(moments, in[first].first, in[last - 1].last, 1);
  expired_.add_to(moments, out[first].first, out[last - 1].last, -1);
}

void Tallier::count_terms(std::size_t first, std::size_t last, std::vector<Count>& counts) {
  counts.clear();
  if (ensemble_->counters() == 0) return;
  count_side(movement_->added(), added_, first, last, 1);
  count_side(movement_->expired(), expired_, first, last, -1);
  accumulator_.drain(counts);
}

void Tallier::count_side(const Movement::Side& side, const DigitBatch& batch, std::size_t first,
                         std::size_t last, int sign) {
  for (std::size_t i = side.runs[first].first; i < side.runs[last - 1].last; ++i) {
    const std::uint32_t record = side.order[i];
    for (const std::uint32_t keyword : side.records->words_of(record)) {
      for (const Ensemble::TermUse& use : ensemble_->uses_of(keyword)) {
        if (side.records->passed(record, use.test) && batch.present(use.presence, i)) {
          accumulator_.add(use.counter, sign);
        }
      }
    }
  }
}

}  // namespace cbmon::numeric
