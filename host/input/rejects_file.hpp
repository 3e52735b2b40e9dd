#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/input/file.hpp"
#include "host/input/reader.hpp"

namespace cbmon {

/// Keeps the records that were left out, as JSON Lines with the keys `file`, `line`, `reason` and `record`.
/// A record that is not UTF-8 also has its exact bytes in `record_hex`.
class RejectsFile {
 public:
  /// Throws UsageError if the file cannot be made, or is one of the `inputs`. With `append`, what it
  /// already holds stays.
  RejectsFile(const std::string& path, const std::vector<std::string>& inputs, bool append = false);

  /// These throw std::system_error if the file cannot be written.
  void write(const Reject& reject, std::string_view record);
  void flush();

 private:
  void check(bool ok) const;

  std::string name_;
  File file_;
};

}  // namespace cbmon
