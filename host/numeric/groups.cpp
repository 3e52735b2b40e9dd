#include "host/numeric/groups.hpp"

#include "host/numeric/auto_group.hpp"
#include "host/numeric/sync.hpp"
#include "host/protocol/sync_group.hpp"

namespace cbmon::numeric {

void add_groups(Run& run, std::span<const std::size_t> rules, Groups& groups) {
  for (const auto& feed : plan_feeds(run.rules, rules)) {
    if (run.protocol == Protocol::automatic) {
      groups.push_back(std::make_unique<AutoGroup>(run, feed));
    } else if (run.protocol == Protocol::forward) {
      groups.push_back(std::make_unique<ForwardGroup>(run, feed, false));
    } else {
      if (run.measure_forward) groups.push_back(std::make_unique<ForwardGroup>(run, feed, true));
      for (const Feed::View& view : feed->views()) {
        groups.push_back(std::make_unique<SyncGroup<Sites, Judge>>(run, Plan(feed, view)));
      }
    }
  }
}

}  // namespace cbmon::numeric
