#include "host/engine/silence_watch.hpp"

#include <algorithm>

namespace cbmon {

SilenceWatch::SilenceWatch(const RuleSet& rules)
    : rules_(rules), needed_(std::any_of(rules.rules.begin(), rules.rules.end(), [](const Rule& rule) {
        return rule.window.in_records();
      })) {}

void SilenceWatch::note(const Tick& tick) {
  now_ = tick.at;
  heard_.resize(tick.nodes);
  for (const std::uint32_t node : tick.records->node) {
    Heard& heard = heard_[node];
    if (heard.count == 0) heard.first = tick.at;
    if (heard.count == 0 || heard.last != tick.at) ++heard.count;
    heard.last = tick.at;
  }
}

std::vector<std::uint32_t> SilenceWatch::silent_nodes() const {
  const auto between = [](std::int64_t from, std::int64_t to) {
    return static_cast<double>(to) - static_cast<double>(from);
  };
  // With ticks in records, nodes that take turns are each heard once in that many records.
  const auto tick = static_cast<double>(rules_.every.length);
  const double least_pause =
      rules_.every.in_records() ? std::max(tick, static_cast<double>(heard_.size())) : tick;
  std::vector<std::uint32_t> silent;
  for (std::uint32_t node = 0; node < heard_.size(); ++node) {
    const auto [first, last, count] = heard_[node];
    if (count == 0 || (rules_.max_age && after(last, *rules_.max_age) <= now_)) continue;
    const double pause = count > 1 ? between(first, last) / static_cast<double>(count - 1) : 0;
    if (between(last, now_) > 10 * std::max(pause, least_pause)) silent.push_back(node);
  }
  return silent;
}

}  // namespace cbmon
