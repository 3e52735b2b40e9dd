#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "cbmon/export.hpp"

namespace cbmon {

using Timestamp = std::chrono::sys_time<std::chrono::nanoseconds>;

/// A field that a rule computes with or tests. NaN is a missing number.
struct Field {
  std::string_view name;
  std::variant<double, std::int64_t, std::string_view> value;
};

/// Records on their way to a monitor. It keeps a copy of all that it is given. Text is UTF-8.
class CBMON_API RecordBatch {
 public:
  /// Where ticks are counted in records, the time is not used.
  void add(Timestamp time, std::string_view node, std::string_view text, std::span<const Field> fields);
  void add(Timestamp time, std::string_view node, std::string_view text,
           std::initializer_list<Field> fields = {}) {
    add(time, node, text, std::span(fields.begin(), fields.size()));
  }

  [[nodiscard]] std::size_t size() const { return records_.size(); }
  /// Empties it and keeps its memory.
  void clear();

 private:
  friend class RecordBatchParser;

  struct Entry {
    Timestamp time;
    std::size_t first_piece;  ///< its node and its text, and then each field's name and value
  };
  struct Piece {
    std::size_t start;
    std::size_t size;
    bool is_number;
  };

  void keep(std::string_view text, bool is_number = false);

  std::vector<Entry> records_;
  std::vector<Piece> pieces_;
  std::vector<char> text_;
  std::size_t text_size_ = 0;
};

}  // namespace cbmon
