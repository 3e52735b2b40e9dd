#include "host/report/curves.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "host/engine/ticker.hpp"
#include "host/text/sort_ids.hpp"

namespace cbmon {
namespace {

/// The ids behind the spellings in the conditions' names.
struct WordIds {
  std::unordered_map<std::string_view, std::uint32_t> first;
  /// A reader gives a word another id if it had moved it to disk. This leads from those to the first.
  std::unordered_map<std::uint32_t, std::uint32_t> later;
};

WordIds find_words(const RuleSet& rules, const KeptInput& input, std::span<const ConditionName> conditions) {
  constexpr std::uint32_t unknown = UINT32_MAX;
  WordIds ids;
  for (const ConditionName& condition : conditions)
    ids.first.insert({{condition.a, unknown}, {condition.b, unknown}});
  ids.first.erase("");
  const auto offer = [&](std::string_view spelling, std::uint32_t id) {
    const auto wanted = ids.first.find(spelling);
    if (wanted == ids.first.end()) return;
    if (wanted->second == unknown) wanted->second = id;
    if (wanted->second != id) ids.later.emplace(id, wanted->second);
  };
  for (const Rule& rule : rules.rules) {
    if (const auto* pairs = std::get_if<PairSet>(&rule.subject)) {
      for (const Keyword& keyword : pairs->keywords) offer(keyword.spelling, keyword.id);
    }
  }
  if (rules.schema.every_word) {
    for (std::uint32_t id = 0; id < input.word_limit(); ++id) offer(input.word(id), id);
  }
  return ids;
}

Records with_first_ids(Records records, const WordIds& ids) {
  for (std::uint32_t& word : records.words) {
    if (const auto found = ids.later.find(word); found != ids.later.end()) word = found->second;
  }
  sort_words(records);
  return records;
}

/// Runs the tracers, and has them take a sample at each of some ticks.
class Sampler final : public Ticker::Listener {
 public:
  Sampler(Tracers tracers, std::span<const std::int64_t> ticks) : tracers_(std::move(tracers)), due_(ticks) {}

  void run(const Tick& tick) override {
    for (const auto& tracer : tracers_) tracer->advance(tick);
    if (due_.empty() || due_.front() != tick.at) return;
    due_ = due_.subspan(1);
    for (const auto& tracer : tracers_) tracer->sample();
  }

  [[nodiscard]] Time next_event() const override {
    Time next = due_.empty() ? never : due_.front();
    for (const auto& tracer : tracers_) next = std::min(next, tracer->next_event());
    return next;
  }

 private:
  Tracers tracers_;
  std::span<const std::int64_t> due_;
};

}  // namespace

std::vector<Curve> trace_curves(const RuleSet& rules, KeptInput& input, std::uint32_t deal_nodes,
                                std::span<const ConditionName> conditions,
                                std::span<const std::int64_t> ticks) {
  std::vector<Curve> curves(conditions.size());
  if (conditions.empty()) return curves;
  const WordIds ids = find_words(rules, input, conditions);
  std::vector<Traced> pairs;
  std::vector<Traced> formulas;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const auto& [rule, a, b] = conditions[i];
    if (std::holds_alternative<PairSet>(rules.rules[rule].subject)) {
      pairs.push_back({rule, ids.first.at(a), ids.first.at(b), &curves[i]});
    } else {
      formulas.push_back({rule, 0, 0, &curves[i]});
    }
  }
  Tracers tracers;
  add_pair_tracers(rules, pairs, tracers);
  add_formula_tracers(rules, formulas, tracers);

  Sampler sampler(std::move(tracers), ticks);
  Ticker ticker(rules.every, deal_nodes, sampler);
  input.read([&](const Records& records) {
    ticker.push(ids.later.empty() ? records : with_first_ids(records, ids));
  });
  ticker.finish();
  return curves;
}

}  // namespace cbmon
