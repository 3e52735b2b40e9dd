#pragma once

#include <cstddef>
#include <vector>

#include "host/core/schema.hpp"
#include "host/input/fields.hpp"
#include "host/input/numbers.hpp"

namespace cbmon {

/// A RecordTest whose fields have been looked up.
class BoundTest {
 public:
  /// `test` must outlive this object.
  BoundTest(const RecordTest& test, const Fields& fields);

  /// Text is compared byte by byte. A list passes if one of its items does, and is `not_equal` if none is
  /// equal. A cell that holds no number, compared with one, is as a field that the record lacks.
  [[nodiscard]] bool passes(const std::vector<FieldText>& cells, const NumberParser& numbers,
                            DecimalMark mark) const;

 private:
  [[nodiscard]] bool holds_for(std::string_view text, const NumberParser& numbers, DecimalMark mark) const;

  const RecordTest* test_;
  std::size_t field_;
  std::vector<BoundTest> parts_;
};

}  // namespace cbmon
