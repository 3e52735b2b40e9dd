#include "host/engine/groups.hpp"

#include "host/auto_pairs/group.hpp"
#include "host/core/error.hpp"
#include "host/numeric/groups.hpp"
#include "host/pairs/groups.hpp"

namespace cbmon {

Groups make_groups(Run& run) {
  std::vector<std::size_t> pair_rules;
  std::vector<std::size_t> numeric_rules;
  for (std::size_t index = 0; index < run.rules.rules.size(); ++index) {
    const Rule& rule = run.rules.rules[index];
    const auto* pairs = std::get_if<PairSet>(&rule.subject);
    if (pairs != nullptr && pairs->kind == PairSet::Kind::all_words) {
      throw UsageError("rule " + rule.name + ": only correlations of listed keywords can be monitored");
    }
    (pairs != nullptr ? pair_rules : numeric_rules).push_back(index);
  }
  Groups groups;
  add_pair_groups(run, pair_rules, auto_pairs::make_group, groups);
  numeric::add_groups(run, numeric_rules, groups);
  return groups;
}

}  // namespace cbmon
