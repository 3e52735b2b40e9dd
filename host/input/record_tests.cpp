#include "host/input/record_tests.hpp"

#include <algorithm>
#include <compare>

#include "host/input/strings.hpp"

namespace cbmon {

using Op = RecordTest::Op;

BoundTest::BoundTest(const RecordTest& test, const Fields& fields)
    : test_(&test), field_(fields.index_of(test.field)) {
  for (const RecordTest& part : test.parts) parts_.emplace_back(part, fields);
}

/// For `not_equal`, whether the two are equal.
bool BoundTest::holds_for(std::string_view text, const NumberParser& numbers, DecimalMark mark) const {
  std::partial_ordering order = std::partial_ordering::unordered;
  if (const auto* literal = std::get_if<std::string>(&test_->literal)) {
    if (!text.empty() || literal->empty()) order = text <=> std::string_view(*literal);
  } else {
    order = numbers.parse(text, mark).value <=> std::get<double>(test_->literal);
  }
  switch (test_->op) {
    case Op::greater:
      return std::is_gt(order);
    case Op::greater_equal:
      return std::is_gteq(order);
    case Op::less:
      return std::is_lt(order);
    case Op::less_equal:
      return std::is_lteq(order);
    default:
      return std::is_eq(order);
  }
}

bool BoundTest::passes(const std::vector<FieldText>& cells, const NumberParser& numbers,
                       DecimalMark mark) const {
  const auto part_passes = [&](const BoundTest& part) { return part.passes(cells, numbers, mark); };
  if (test_->op == Op::all) return std::ranges::all_of(parts_, part_passes);
  if (test_->op == Op::any) return std::ranges::any_of(parts_, part_passes);
  if (test_->op == Op::negate) return std::ranges::none_of(parts_, part_passes);

  const FieldText& cell = cells[field_];
  bool holds = false;
  if (cell.kind == FieldText::Kind::list) {
    for (std::string_view rest = cell.text; !holds && !rest.empty();) {
      const std::size_t end = rest.find(FieldText::item_end);
      holds = holds_for(trim(rest.substr(0, end)), numbers, mark);
      rest.remove_prefix(end + 1);
    }
  } else if (cell.kind != FieldText::Kind::absent) {
    holds = holds_for(trim(cell.text), numbers, mark_for(cell, mark));
  }
  return holds != (test_->op == Op::not_equal);
}

}  // namespace cbmon
