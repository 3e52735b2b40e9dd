#pragma once

#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "host/functions/digit_batch.hpp"
#include "host/functions/function.hpp"
#include "host/rules/load.hpp"

namespace cbmon::numeric {

/// The fields x, y, z and w of one record.
using Row = std::array<double, 4>;
using Rows = std::vector<Row>;

/// One typed function, and the way from rows to its sums.
class Subject {
 public:
  explicit Subject(const std::string& expression, std::uint64_t min_count = 1)
      : rules_(parse_rules("window: 1 record\nevery: 1 record\nrules:\n- alert: A\n  expr: '" + expression +
                           " > 0'")),
        function_(std::get<Expression>(rules_.rules[0].subject), min_count),
        layout_(std::array{&function_.needs()}) {}

  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] Totals totals(const Sums& sums) const { return {sums, layout_.slots(0)}; }

  [[nodiscard]] Sums sums(const Rows& rows) const {
    Records records;
    records.value_width = rules_.schema.numbers.size();
    for (const Row& row : rows) {
      for (const std::string& name : rules_.schema.numbers) {
        records.values.push_back(row[std::string("xyzw").find(name)]);
      }
    }
    std::vector<std::uint32_t> all(rows.size());
    std::iota(all.begin(), all.end(), 0);
    DigitBatch batch(layout_);
    batch.load(records, all);
    Sums sums(layout_.size());
    batch.add_to(sums, 0, rows.size());
    return sums;
  }

  [[nodiscard]] Outcome value(const Rows& rows) const { return function_.value(totals(sums(rows))); }

  /// The function's coordinates.
  [[nodiscard]] std::vector<double> point(const Rows& rows) const {
    const Sums exact = sums(rows);
    std::vector<double> point;
    for (const std::uint32_t slot : layout_.slots(0)) point.push_back(exact.rounded(slot).value);
    point[one_coordinate] = 1;
    return point;
  }

 private:
  RuleSet rules_;
  Function function_;
  Layout layout_;
};

}  // namespace cbmon::numeric
