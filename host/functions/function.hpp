#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/arithmetic/sums.hpp"
#include "host/functions/statistic.hpp"

namespace cbmon::numeric {

/// A function's pooled sums, wherever they are kept: coordinate i is `sums[slots[i]]`.
struct Totals {
  const Sums& sums;
  std::span<const std::uint32_t> slots;
};

/// A function's value, or why it has none.
struct Outcome {
  std::optional<double> value;
  Undefined reason = Undefined::too_few;
  std::uint64_t records = 0;
};

/// The left side of a rule: a formula over statistics of the pooled records. Not thread-safe.
class Function {
 public:
  Function(Expression expression, std::uint64_t min_count);

  [[nodiscard]] const Needs& needs() const { return needs_; }

  /// The value, worked out from the exact sums and rounded once.
  [[nodiscard]] Outcome value(Totals totals) const;
  /// Usually far quicker: a value that compares with `level` as the exact one does.
  [[nodiscard]] Outcome rough_value(Totals totals, double level) const;

  /// A zone that contains `reference`, with phi = -1 there, or nothing if none is found. At any sums inside
  /// it that records can have, the value keeps to `bound`; or, unless `must_be_defined`, there is no value.
  /// The same arguments give the same zone, so a node can build it for itself.
  [[nodiscard]] std::optional<Zone> zone(Reference reference, Bound bound, bool must_be_defined) const;

  /// Whether `point` passes a rival's test for the same goal. False if the rival has none for this function
  /// and reference.
  [[nodiscard]] bool passes(Rival rival, Reference reference, Reference point, Bound bound,
                            bool must_be_defined) const;

 private:
  void extract_statistics(Expression& formula, std::vector<Expression>& calls);
  [[nodiscard]] std::optional<Outcome> lacking(Totals totals, std::uint64_t records) const;
  [[nodiscard]] bool keep_undefined(Reference reference, Zone& zone) const;
  [[nodiscard]] bool may_have_value(Reference point) const;
  void keep_defined(Zone& zone) const;

  Expression formula_;  // a statistic in it is a leaf, whose index is into `statistics_`
  std::uint64_t min_count_;
  Needs needs_;
  std::vector<std::unique_ptr<Statistic>> statistics_;
  mutable std::vector<Interval> sum_ranges_;
  mutable std::vector<Interval> statistic_ranges_;
};

}  // namespace cbmon::numeric
