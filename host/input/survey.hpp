#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "host/core/schema.hpp"
#include "host/input/fields.hpp"
#include "host/input/layout.hpp"
#include "host/input/parser.hpp"

namespace cbmon {

/// Learns from a file's first records how it writes dates and numbers, and what its JSON fields are called.
class Survey {
 public:
  /// `layout` has its format and columns, and gets the rest. All three must outlive the survey.
  Survey(const Schema& schema, const Fields& fields, Layout& layout);

  /// Takes the next whole records, padded, which start on line `first_line`.
  void look_at(std::string_view text, std::size_t first_line);
  /// Whether more of the file might still change the outcome.
  [[nodiscard]] bool wants_more() const;
  /// Completes the layout. Throws UsageError if the dates may have the day or the month first.
  void finish();

 private:
  struct Marks {
    void count(std::string_view text);
    [[nodiscard]] bool any() const { return point || comma; }
    bool point = false;
    bool comma = false;
  };

  void look_at_date(const RawRecord& record, std::size_t line);
  void look_at_numbers(const RawRecord& record);

  const Schema& schema_;
  const Fields& fields_;
  Layout& layout_;
  std::size_t records_ = 0;
  std::size_t bytes_ = 0;
  std::string ambiguous_date_;  ///< the first, or else the last date with the day or the month first
  std::size_t ambiguous_date_line_ = 0;
  bool has_ambiguous_number_ = false;
  Marks used_marks_;   ///< in the fields that the rules use
  Marks other_marks_;  ///< in any column
};

}  // namespace cbmon
