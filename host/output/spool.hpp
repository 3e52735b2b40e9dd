#pragma once

#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>

#include "host/input/file.hpp"

namespace cbmon {

/// The reader of our output has gone, as `head` does. Seen only where SIGPIPE is ignored.
class OutputClosed : public std::runtime_error {
 public:
  OutputClosed() : std::runtime_error("the output was closed") {}
};

/// Writes and flushes. Throws OutputClosed, or std::system_error for a full disk and the like.
void write_all(std::FILE* stream, std::string_view text);

/// Holds text back until it is known to be right: in memory at first, then in a temporary file.
class Spool {
 public:
  explicit Spool(std::size_t memory_bytes = std::size_t{8} << 20) : memory_bytes_(memory_bytes) {}

  void add(std::string_view text);
  [[nodiscard]] bool empty() const { return !overflow_ && newest_.empty(); }
  void discard();
  /// Writes all that is held, as `write_all` does, and then holds nothing.
  void release(std::FILE* stream);

 private:
  std::size_t memory_bytes_;
  File overflow_;
  std::string newest_;
};

}  // namespace cbmon
