#include "host/pairs/groups.hpp"

#include "host/pairs/defined_watch.hpp"
#include "host/pairs/forward_group.hpp"
#include "host/pairs/judge.hpp"
#include "host/protocol/sync_group.hpp"

namespace cbmon {

void add_pair_groups(Run& run, const std::vector<std::size_t>& rules, MakeAutoGroup make_auto,
                     Groups& groups) {
  const bool forwards = run.protocol == Protocol::forward || run.protocol == Protocol::automatic;
  for (const auto& feed : plan_feeds(run.rules, rules)) {
    if (auto group = run.protocol == Protocol::automatic ? make_auto(run, feed) : nullptr) {
      groups.push_back(std::move(group));
    } else if (forwards || run.measure_forward) {
      groups.push_back(std::make_unique<PairForwardGroup>(run, feed, !forwards));
    }
    for (const PairView& view : feed->views) {
      const PairPlan plan{feed, &view};
      if (!forwards) groups.push_back(std::make_unique<SyncGroup<PairSites, PairJudge>>(run, plan));
      groups.push_back(std::make_unique<DefinedWatch>(run, plan));
    }
  }
}

}  // namespace cbmon
