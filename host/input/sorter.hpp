#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "host/core/records.hpp"
#include "host/input/record_file.hpp"

namespace cbmon {

/// Sorts records by time, keeping the order of equal times. What does not fit in memory goes to a file in
/// the temporary folder, which has no name and so is never left behind.
class Sorter {
 public:
  explicit Sorter(std::size_t memory_bytes) : memory_bytes_(memory_bytes) {}

  /// Throws std::system_error if the temporary file cannot be written.
  void add(const Records& records);
  /// Gives all the records to `sink`, in batches that are never empty. Call it once.
  void drain(const std::function<void(const Records&)>& sink);

 private:
  /// A stretch of the file that holds sorted blocks.
  struct Run {
    std::int64_t start;
    std::int64_t end;
  };

  void spill();
  void merge(const std::function<void(const Records&)>& sink);

  std::size_t memory_bytes_;
  Records held_;
  RecordFile file_;
  std::vector<Run> runs_;
};

}  // namespace cbmon
