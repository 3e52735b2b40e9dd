#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace cbmon {

enum class Comparison : std::uint8_t { greater, greater_equal, less, less_equal };

/// A yes/no question about one record: a rule's `where`, or the test of a `terms` vector.
/// A record without the field passes `not_equal` and fails every other comparison.
struct RecordTest {
  enum class Op : std::uint8_t {
    equal,
    not_equal,
    greater,
    greater_equal,
    less,
    less_equal,
    all,
    any,
    negate
  };

  Op op = Op::equal;
  std::string field;                          ///< of a comparison
  std::variant<std::string, double> literal;  ///< of a comparison
  std::vector<RecordTest> parts;              ///< of `all`, `any` and `negate`

  friend bool operator==(const RecordTest&, const RecordTest&) = default;
};

/// What a set of rules needs from each record: the contract between the rules and the readers.
struct Schema {
  std::vector<std::string> time_fields{"time"};
  std::string node_field = "node";
  std::vector<std::string> text_fields{"text"};
  std::string time_format;           ///< strptime style; empty to recognise the usual forms
  std::string time_zone;             ///< of times that name none; empty for UTC
  std::vector<std::string> missing;  ///< further spellings of a missing value, such as "-200"
  bool needs_time = true;            ///< false where ticks are counted in records

  std::vector<std::string> keywords;  ///< normalised and distinct; a keyword's id is its index
  bool every_word = false;            ///< also give ids, after those, to all other words of the text
  std::vector<std::string> numbers;   ///< the fields behind Records::values
  std::vector<RecordTest> tests;      ///< the tests behind Records::passes
};

}  // namespace cbmon
