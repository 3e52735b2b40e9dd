#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "host/rules/rules.hpp"
#include "host/window/selection.hpp"
#include "kernels/pairs/bank.hpp"
#include "kernels/pairs/index.hpp"

namespace cbmon {

/// A rule's run of conditions within a view.
struct PairRule {
  const Rule* rule = nullptr;
  std::size_t index = 0;  ///< in RuleSet::rules
  std::uint32_t first = 0;
  std::uint32_t last = 0;           ///< one past
  std::int64_t least_to_start = 0;  ///< with fewer joint records an idle pair stays so
};

/// The conditions of a feed that share a window.
struct PairView {
  Extent window;
  Time before = 0;  ///< the length of the period of `unless_before`, or 0
  std::vector<PairRule> rules;
  std::vector<PairCondition> conditions;

  [[nodiscard]] const PairRule& rule_of(std::uint32_t condition) const;
  [[nodiscard]] bool counts_nodes() const;
};

/// The pair rules that one stream of forwarded counts can serve: those with the same `where` and either
/// windows in time or the same window in records. Its keywords are numbered from 0.
struct PairFeed {
  Selection selection;
  PairIndex index;
  std::vector<PairView> views;

  /// The window, if it is in records. There may still be several views.
  [[nodiscard]] std::optional<Extent> record_window() const {
    return views.front().window.in_records() ? std::optional(views.front().window) : std::nullopt;
  }
};

/// The keywords of some pair rules, ascending.
[[nodiscard]] std::vector<std::uint32_t> keywords_of(const RuleSet& rules,
                                                     const std::vector<std::size_t>& members);

/// Arranges these rules, which must be over finite sets of pairs.
[[nodiscard]] std::vector<std::shared_ptr<const PairFeed>> plan_feeds(const RuleSet& rules,
                                                                      const std::vector<std::size_t>& chosen);

/// Which two of `set.keywords` make its pair number `place`.
[[nodiscard]] KeywordPair pair_at(const PairSet& set, std::uint64_t place);

}  // namespace cbmon
