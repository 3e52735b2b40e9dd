#include "host/compare/episodes.hpp"

#include <algorithm>

namespace cbmon {

void Episodes::add(const Alert& alert) {
  std::vector<Episode>& episodes = by_condition_[{alert.rule, std::string(alert.a), std::string(alert.b)}];
  if (alert.firing) {
    episodes.push_back({alert.tick, INT64_MAX});
  } else {
    episodes.back().end = alert.tick;
  }
}

Shortfall Episodes::against(const Episodes& truth) const {
  Shortfall shortfall;
  const std::vector<Episode> none;
  for (const auto& [condition, real] : truth.by_condition_) {
    const auto found = by_condition_.find(condition);
    const std::vector<Episode>& seen = found == by_condition_.end() ? none : found->second;
    for (const Episode& episode : real) {
      const auto first = std::partition_point(seen.begin(), seen.end(),
                                              [&](const Episode& e) { return e.end <= episode.start; });
      if (first == seen.end() || first->start >= episode.end) {
        ++shortfall.missed;
      } else if (first->start > episode.start) {
        ++shortfall.late;
      }
    }
  }
  return shortfall;
}

}  // namespace cbmon
