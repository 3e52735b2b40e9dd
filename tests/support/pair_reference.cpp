#include "tests/support/pair_reference.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "tests/support/outcome.hpp"

namespace cbmon::testing {
namespace {

/// A tick, and the records that have been read by then.
struct Moment {
  std::int64_t at;
  std::size_t read;
};

std::vector<Moment> moments(const RuleSet& rules, const Records& records) {
  std::vector<Moment> all;
  const std::int64_t every = rules.every.length;
  if (rules.every.in_records()) {
    for (std::size_t read = 1; read <= records.size(); ++read) {
      if (read % every == 0 || read == records.size()) all.push_back({static_cast<std::int64_t>(read), read});
    }
    return all;
  }
  std::int64_t at = records.time.front() / every * every - every;
  while (at <= records.time.front()) at += every;
  for (std::size_t read = 0; read < records.size(); at += every) {
    while (read < records.size() && records.time[read] < at) ++read;
    all.push_back({at, read});
  }
  return all;
}

/// The records of one window, by keyword.
struct Sample {
  std::int64_t size = 0;
  std::map<std::uint32_t, std::vector<std::size_t>> with;
};

template <class Keep>
Sample sample(const Rule& rule, const Records& records, Moment now, Keep keep) {
  Sample chosen;
  for (std::size_t record = now.read; record-- > 0;) {
    if ((rule.where && !records.passed(record, *rule.where)) || !keep(record)) continue;
    ++chosen.size;
    for (const std::uint32_t word : records.words_of(record)) chosen.with[word].push_back(record);
  }
  return chosen;
}

Sample between(const Rule& rule, const Records& records, Moment now, Time from, Time to) {
  return sample(rule, records, now, [&](std::size_t record) {
    return from <= records.time[record] && records.time[record] < to;
  });
}

Sample window_of(const RuleSet& rules, const Rule& rule, const Records& records, Moment now) {
  if (!rule.window.in_records()) return between(rule, records, now, now.at - rule.window.length, now.at);
  std::map<std::uint32_t, std::int64_t> newer;
  return sample(rule, records, now, [&](std::size_t record) {
    const bool young = !rules.max_age || records.time[record] >= now.at - *rules.max_age;
    return newer[records.node[record]]++ < rule.window.length && young;
  });
}

/// The four cells of a two-by-two table.
struct Cells {
  std::int64_t both, only_a, only_b, neither;
  std::size_t nodes;

  [[nodiscard]] std::int64_t top() const { return both * neither - only_a * only_b; }
  [[nodiscard]] __int128 bottom() const {
    return __int128{both + only_a} * (only_b + neither) * (both + only_b) * (only_a + neither);
  }
  /// Correlation minus level, stretched so that it is an integer.
  [[nodiscard]] __int128 excess(const Level& level) const {
    return __int128{10000} * top() * std::abs(top()) - bottom() * level.digits * std::abs(level.digits);
  }
};

Cells cells_of(Sample& sample, const Records& records, std::uint32_t a, std::uint32_t b) {
  std::vector<std::size_t> both;
  const auto& with_a = sample.with[a];
  const auto& with_b = sample.with[b];
  std::set_intersection(with_a.rbegin(), with_a.rend(), with_b.rbegin(), with_b.rend(),
                        std::back_inserter(both));
  std::set<std::uint32_t> nodes;
  for (const std::size_t record : both) nodes.insert(records.node[record]);
  const std::int64_t joint = std::ssize(both);
  return {joint, std::ssize(with_a) - joint, std::ssize(with_b) - joint,
          sample.size - std::ssize(with_a) - std::ssize(with_b) + joint, nodes.size()};
}

std::vector<std::pair<Keyword, Keyword>> pairs_of(const PairSet& set) {
  std::vector<std::pair<Keyword, Keyword>> pairs;
  for (const auto& [i, j] : set.pairs) pairs.emplace_back(set.keywords[i], set.keywords[j]);
  for (std::size_t i = 0; set.kind != PairSet::Kind::listed && i < set.keywords.size(); ++i) {
    for (std::size_t j = i + 1; j < set.keywords.size(); ++j)
      pairs.emplace_back(set.keywords[i], set.keywords[j]);
  }
  return pairs;
}

struct Watch {
  bool firing = false;
  std::optional<std::int64_t> true_since;
  std::optional<std::int64_t> false_since;

  /// Returns whether `firing` changed.
  bool step(const Rule& rule, bool holds, std::int64_t at) {
    if (firing) {
      false_since = holds ? std::nullopt : std::optional(false_since.value_or(at));
      firing = holds || at - *false_since < rule.keep_firing_for;
      return !firing;
    }
    if (std::exchange(false_since, std::nullopt)) true_since.reset();
    true_since = holds ? std::optional(true_since.value_or(at)) : std::nullopt;
    firing = holds && at - *true_since >= rule.pending_for;
    return firing;
  }
};

bool compares(Comparison comparison, __int128 excess) {
  return (comparison == Comparison::greater && excess > 0) ||
         (comparison == Comparison::greater_equal && excess >= 0) ||
         (comparison == Comparison::less && excess < 0) ||
         (comparison == Comparison::less_equal && excess <= 0);
}

}  // namespace

std::vector<std::string> reference_alerts(const RuleSet& rules, const Records& records) {
  std::vector<std::string> lines;
  std::vector<std::vector<std::pair<Keyword, Keyword>>> pairs;
  std::vector<std::vector<Watch>> watches;
  for (const Rule& rule : rules.rules) {
    pairs.push_back(pairs_of(std::get<PairSet>(rule.subject)));
    watches.emplace_back(pairs.back().size());
  }
  std::int64_t spanned = 0;
  for (const Moment now : moments(rules, records)) {
    spanned += rules.every.length;
    for (std::size_t index = 0; index < rules.rules.size(); ++index) {
      const Rule& rule = rules.rules[index];
      Sample window = window_of(rules, rule, records, now);
      const Time start = now.at - rule.window.length;
      Sample earlier = rule.unless_before
                           ? between(rule, records, now, start - rule.unless_before->window, start)
                           : Sample{};
      for (std::size_t pair = 0; pair < pairs[index].size(); ++pair) {
        const auto& [a, b] = pairs[index][pair];
        Watch& watch = watches[index][pair];
        const Cells cells = cells_of(window, records, a.id, b.id);
        const bool enough =
            cells.both + std::min(cells.only_a, cells.only_b) >= static_cast<std::int64_t>(rule.min_count);
        const bool defined = enough && cells.bottom() != 0;
        bool holds = defined &&
                     compares(rule.comparison, cells.excess(watch.firing ? rule.clear.value_or(rule.threshold)
                                                                         : rule.threshold));
        if (!watch.firing) {
          holds = holds && cells.both >= static_cast<std::int64_t>(rule.min_together) &&
                  cells.nodes >= rule.min_nodes;
          if (holds && rule.unless_before) {
            const Cells old = cells_of(earlier, records, a.id, b.id);
            holds = spanned >= rule.window.length + rule.unless_before->window &&
                    (old.bottom() == 0 || old.excess(rule.unless_before->above) <= 0);
          }
        }
        if (!watch.step(rule, holds, now.at)) continue;

        Alert alert{now.at,
                    watch.true_since.value(),
                    index,
                    watch.firing,
                    std::nullopt,
                    enough ? Undefined::constant : Undefined::too_few,
                    static_cast<std::uint64_t>(window.size),
                    PairCounts{window.with[a.id].size(), window.with[b.id].size(),
                               static_cast<std::uint64_t>(cells.both)},
                    a.spelling,
                    b.spelling};
        if (defined)
          alert.value = static_cast<double>(cells.top()) / std::sqrt(static_cast<double>(cells.bottom()));
        lines.push_back(line_of(alert));
      }
    }
  }
  return lines;
}

}  // namespace cbmon::testing
