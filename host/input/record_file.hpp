#pragma once

#include <cstddef>
#include <cstdint>

#include "host/core/records.hpp"
#include "host/input/file.hpp"

namespace cbmon {

// All of these throw std::system_error if the temporary folder cannot be used.

/// It has no name, so it is gone once closed, however the process ends.
[[nodiscard]] File temporary_file();
/// Throws, with the cause in `errno`, unless an operation on such a file went well.
void check_temporary_file(bool ok);

/// Blocks of records in a temporary file, which is made when the first is added.
class RecordFile {
 public:
  void append(const Records& block);
  /// The position after the last block. The first is at 0.
  [[nodiscard]] std::int64_t end() const { return end_; }
  /// Reads the block at `position`, and moves that past it. No block may be added afterwards.
  void read(std::int64_t& position, Records& block) const;

 private:
  File file_;
  std::int64_t end_ = 0;
  std::size_t value_width_ = 0;
  std::size_t test_width_ = 0;
};

/// The memory that the records take.
[[nodiscard]] std::size_t bytes_of(const Records& records);

}  // namespace cbmon
