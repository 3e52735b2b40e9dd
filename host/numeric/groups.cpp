#include "host/numeric/groups.hpp"

#include "host/numeric/auto_group.hpp"
#include "host/numeric/rival_nodes.hpp"
#include "host/protocol/fgm_group.hpp"

namespace cbmon::numeric {
namespace {

std::unique_ptr<Group> make_sync_group(Run& run, const Plan& plan) {
  if (run.protocol == Protocol::cb || run.protocol == Protocol::cb_lazy) {
    return std::make_unique<SyncGroup<Nodes, Judge>>(run, plan);
  }
  if (run.protocol == Protocol::fgm) return std::make_unique<FgmGroup<Nodes, Judge>>(run, plan);
  return std::make_unique<SyncGroup<RivalNodes, Judge>>(run, plan);
}

}  // namespace

void add_groups(Run& run, std::span<const std::size_t> rules, Groups& groups) {
  for (const auto& feed : plan_feeds(run.rules, rules)) {
    if (run.protocol == Protocol::automatic) {
      groups.push_back(std::make_unique<AutoGroup>(run, feed));
    } else if (run.protocol == Protocol::forward) {
      groups.push_back(std::make_unique<ForwardGroup>(run, feed, false));
    } else {
      if (run.measure_forward && run.has_nodes())
        groups.push_back(std::make_unique<ForwardGroup>(run, feed, true));
      for (const Feed::View& view : feed->views()) {
        groups.push_back(make_sync_group(run, Plan(feed, view)));
      }
    }
  }
}

}  // namespace cbmon::numeric
