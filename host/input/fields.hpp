#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/schema.hpp"
#include "host/input/numbers.hpp"

namespace cbmon {

/// One field of one record, as text.
struct FieldText {
  enum class Kind : std::uint8_t {
    absent,  ///< the record has no such field
    text,    ///< empty for JSON's null
    number,  ///< a JSON number, whose decimal mark is a point whatever the file's habit
    list,    ///< the items of a JSON array, each followed by `item_end`
  };
  /// Neither a letter nor a gap, so that no keyword matches across two items or two text fields.
  static constexpr char item_end = '\x1F';

  /// Assigning a whole FieldText goes through a temporary on the stack, and reading that back stalls.
  void set(std::string_view new_text, Kind new_kind) {
    text = new_text;
    kind = new_kind;
  }

  std::string_view text;  ///< padded, valid UTF-8
  Kind kind = Kind::absent;
};

/// The decimal mark of a cell in a file whose habit is `mark`.
[[nodiscard]] inline DecimalMark mark_for(const FieldText& cell, DecimalMark mark) {
  return cell.kind == FieldText::Kind::number ? DecimalMark::point : mark;
}

/// The distinct fields that a Schema reads. A record is one FieldText for each; the rest are indices of
/// those.
struct Fields {
  explicit Fields(const Schema& schema, bool ignore_node);

  [[nodiscard]] std::size_t index_of(const std::string& name) const;

  std::vector<std::string> names;
  std::vector<std::size_t> time;  ///< empty where no time is needed
  std::size_t node = 0;
  std::vector<std::size_t> text;  ///< empty where no words are needed
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> compared;  ///< with a number by some test, and not among `numbers`
  std::vector<std::size_t> required;  ///< those that some record must have

 private:
  std::size_t add(const std::string& name);
  std::size_t require(const std::string& name);
  void require_tested(const RecordTest& test);
};

/// A record's time, trimmed. Where it is in several fields, they are put together in `joined`.
[[nodiscard]] std::string_view time_text(const std::vector<FieldText>& cells, const Fields& fields,
                                         std::string& joined);

/// The message for a field that an input lacks, with the `found` ones and the remedy.
[[nodiscard]] std::string missing_field_message(const Fields& fields, std::size_t field,
                                                std::string_view input,
                                                const std::vector<std::string>& found);

}  // namespace cbmon
