#pragma once

#include <optional>
#include <vector>

#include "host/alerts/book.hpp"
#include "host/core/shard.hpp"
#include "host/core/spelling.hpp"
#include "host/protocol/protocol.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// What a shard runs of some rules. The rules keep their places, so that alerts name them alike.
class Share {
 public:
  /// `rules` must outlive it.
  Share(const RuleSet& rules, Shard shard, Protocol protocol);

  /// Lists of pairs have only the shard's, and only their keywords. Pairs that are searched for and not
  /// listed are left for the search to choose among.
  [[nodiscard]] const RuleSet& rules() const { return reduced_ ? *reduced_ : whole_; }
  /// Those of the rules that have any condition here, ascending.
  [[nodiscard]] const std::vector<std::size_t>& own_rules() const { return own_rules_; }
  [[nodiscard]] std::uint64_t conditions() const { return conditions_; }

  /// Throws UsageError if one of these alerts is another shard's, as nothing would then resolve it.
  void require_own(const ConditionStates& saved, const Spelling& spelling) const;

 private:
  /// Returns how many pairs are the shard's.
  [[nodiscard]] std::uint64_t count_own(const PairSet& set) const;
  [[nodiscard]] PairSet own_pairs(const PairSet& set) const;
  [[nodiscard]] std::vector<std::uint32_t> lots_of(const PairSet& set) const;

  const RuleSet& whole_;
  Shard shard_;
  std::optional<RuleSet> reduced_;
  std::vector<std::size_t> own_rules_;
  std::uint64_t conditions_ = 0;
};

}  // namespace cbmon
