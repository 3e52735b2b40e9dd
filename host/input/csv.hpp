#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// RFC 4180 as people write it. Threads share a file by whole rows and cells are views into it, neither
// of which the CSV libraries offer.
//
// A cell is quoted only if it both starts and ends with a quote. Any other quote is text, so that a stray
// one spoils its own row at most.

namespace cbmon {

inline constexpr std::array<char, 4> csv_delimiters{',', ';', '\t', '|'};

/// The size of the whole rows at the start of `text`, of which more may follow.
[[nodiscard]] std::size_t whole_csv_rows(std::string_view text, char delimiter);

/// Splits text into rows and cells.
class CsvRows {
 public:
  /// `text` is padded, ends at the end of a row, and must outlive this object.
  CsvRows(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

  /// Moves to the next row; false at the end.
  bool next();

  /// The cells without their quotes, not trimmed. Padded, and valid until `next`.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  [[nodiscard]] bool is_empty_row() const;
  /// The row as written, and the line on which it starts, from 0.
  [[nodiscard]] std::string_view row() const { return row_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  /// The bytes and the lines that have been passed.
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t lines() const { return lines_; }

 private:
  bool split_plain_row();
  void split_quoted_row();
  void undouble_quotes();

  std::string_view text_;
  char delimiter_;
  std::size_t position_ = 0;
  std::size_t lines_ = 0;
  std::size_t line_ = 0;
  std::string_view row_;
  std::vector<std::string_view> cells_;
  std::vector<std::size_t> quoted_cells_;
  std::string undoubled_;
};

}  // namespace cbmon
