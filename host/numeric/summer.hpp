#pragma once

#include "host/numeric/tallier.hpp"
#include "host/wire/site_map.hpp"

namespace cbmon::numeric {

/// Works out what records that reached the coordinator add to an ensemble's sums.
class Summer {
 public:
  /// Both must outlive the summer.
  Summer(const Ensemble& ensemble, const SiteMap& sites)
      : sites_(sites), tallier_(ensemble), tally_{Sums(ensemble.layout().moments().size()), {}} {}

  /// The result lasts until the next call.
  const Tally& of(const Records& records) {
    load(records);
    return of_slots(0, movement_.nodes().size());
  }

  /// Calls `visit(node, tally)` for each node that has any of the records.
  template <class Visit>
  void by_node(const Records& records, Visit visit) {
    load(records);
    for (std::size_t slot = 0; slot < movement_.nodes().size(); ++slot)
      visit(movement_.nodes()[slot], of_slots(slot, slot + 1));
  }

 private:
  void load(const Records& records) {
    movement_.set(sites_.nodes(), records, none_);
    tallier_.load(movement_);
  }

  const Tally& of_slots(std::size_t first, std::size_t last) {
    tally_.moments.clear();
    tally_.counts.clear();
    if (first == last) return tally_;
    tallier_.add_moments(first, last, tally_.moments);
    tallier_.count_terms(first, last, tally_.counts);
    return tally_;
  }

  const SiteMap& sites_;
  Records none_;
  Movement movement_;
  Tallier tallier_;
  Tally tally_;
};

}  // namespace cbmon::numeric
