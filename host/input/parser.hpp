#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/records.hpp"
#include "host/input/fields.hpp"
#include "host/input/layout.hpp"

namespace cbmon {

/// A record taken apart but not yet interpreted. Its cells are valid until the parser's next step.
struct RawRecord {
  std::string_view text;                          ///< as written: a part of the parser's input
  std::size_t line = 0;                           ///< of that input, from 0
  std::string problem;                            ///< if not empty, why there are no cells
  std::vector<FieldText> cells;                   ///< one for each of the Fields
  std::span<const std::string_view> all_columns;  ///< of a CSV row
  std::optional<Time> time;                       ///< if it came as one, and not as text
};

/// Takes the records of one format apart. One for each thread.
class Parser {
 public:
  Parser() = default;
  virtual ~Parser() = default;
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  /// `text` is padded, holds whole records, and must last while they are used.
  virtual void start(std::string_view text) = 0;
  /// The next record, or null at the end.
  virtual const RawRecord* next() = 0;
  /// The lines of `text`, once it has been read to the end.
  [[nodiscard]] virtual std::size_t lines() const = 0;
};

/// `layout` and `fields` must outlive the parser.
[[nodiscard]] std::unique_ptr<Parser> make_parser(const Layout& layout, const Fields& fields);

/// The size of the whole records at the start of `text`, of which more may follow.
[[nodiscard]] std::size_t whole_records(std::string_view text, const Layout& layout);

inline constexpr std::string_view not_utf8 = "not valid UTF-8; convert the file, for example with iconv";

}  // namespace cbmon
