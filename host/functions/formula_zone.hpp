#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/functions/box.hpp"
#include "host/functions/quadratic.hpp"
#include "host/functions/statistic.hpp"

namespace cbmon::numeric {

/// Builds the zone of a formula from the zones of its statistics.
class FormulaZone {
 public:
  /// A leaf of a formula is a position in `statistics`. Unless `must_be_defined`, the zone may also hold
  /// points at which the formula has no value. The arguments must outlive this object.
  FormulaZone(std::span<const std::unique_ptr<Statistic>> statistics, Reference reference,
              bool must_be_defined, Zone& zone);

  /// Adds requirements that keep `formula` to `bound`. False if none were found.
  [[nodiscard]] bool keep(const Expression& formula, Bound bound);

 private:
  /// A Ceiling, and the statistic behind each of its variables.
  struct Task {
    Ceiling ceiling;
    std::vector<std::uint32_t> statistics;
  };

  bool keep_statistic(std::uint32_t index, Bound bound);
  bool keep_all(std::span<const Expression> formulas, Bound bound);
  bool keep_any(std::span<const Expression> formulas, Bound bound);
  bool keep_arithmetic(const Expression& formula, Bound bound);
  bool keep_in_box(const Task& task, const Box& box);
  void keep_below_quadratic(const Task& task, const Quadratic& bound);
  void renumber(Expression& formula, Task& task) const;

  std::span<const std::unique_ptr<Statistic>> statistics_;
  Reference reference_;
  bool must_be_defined_;
  Zone& zone_;
  std::vector<double> values_;  // of the statistics at the reference
};

}  // namespace cbmon::numeric
