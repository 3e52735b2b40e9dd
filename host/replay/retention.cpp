#include "host/replay/retention.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "host/replay/ticks.hpp"

namespace cbmon {
namespace {

struct Candidate {
  Time time;
  const Stretch* stretch;
  std::size_t record;  ///< in the stretch
  std::size_t place;   ///< in the history
};

/// The records in [from, until), the newest first.
std::vector<Candidate> records_between(const History& history, Time from, Time until) {
  std::vector<Candidate> found;
  std::size_t place = 0;
  for (const Stretch& stretch : history.stretches) {
    const std::vector<Time>& times = stretch.records->time;
    for (std::size_t record = 0; record < times.size(); ++record, ++place) {
      if (times[record] >= from && times[record] < until)
        found.push_back({times[record], &stretch, record, place});
    }
  }
  if (!std::ranges::is_sorted(found, {}, &Candidate::time))
    std::ranges::stable_sort(found, {}, &Candidate::time);
  std::ranges::reverse(found);
  return found;
}

}  // namespace

Time reach_of(const RuleSet& rules) {
  Time reach = 0;
  for (const Rule& rule : rules.rules) {
    if (!rule.window.in_records())
      reach = std::max(reach, after(rule.window.length, rule.unless_before ? rule.unless_before->window : 0));
  }
  return reach;
}

std::vector<std::uint8_t> records_needed(const History& history, const RuleSet& rules,
                                         const std::vector<std::uint32_t>& generations, Time at) {
  std::set<std::tuple<std::int64_t, std::optional<std::uint32_t>, std::uint32_t>> record_windows;
  for (std::size_t index = 0; index < rules.rules.size(); ++index) {
    const Rule& rule = rules.rules[index];
    if (rule.window.in_records()) record_windows.emplace(rule.window.length, rule.where, generations[index]);
  }

  std::vector<std::uint8_t> needed;
  const Time from = before(at, reach_of(rules));
  for (const Stretch& stretch : history.stretches) {
    const std::size_t start = needed.size();
    needed.resize(start + stretch.records->size());
    std::ranges::transform(stretch.records->time, needed.data() + start,
                           [from](Time time) { return time >= from; });
  }
  if (record_windows.empty()) return needed;

  const std::vector<Candidate> past =
      records_between(history, rules.max_age ? before(at, *rules.max_age) : long_ago, at);
  for (const auto& [length, where, generation] : record_windows) {
    std::vector<std::int64_t> newer(history.names.nodes.size());
    for (const Candidate& it : past) {
      const Records& records = *it.stretch->records;
      if (it.stretch->generation < generation || (where && !records.passed(it.record, *where))) continue;
      if (newer[records.node[it.record]]++ < length) needed[it.place] = 1;
    }
  }
  return needed;
}

}  // namespace cbmon
