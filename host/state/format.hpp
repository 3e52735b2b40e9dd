#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/state/snapshot.hpp"

// The bytes of a state folder. Every later release must read them: to change the layout, raise the version
// and go on reading the old one.

namespace cbmon {

/// CRC-32. `before` is that of the bytes that came earlier.
[[nodiscard]] std::uint32_t checksum_of(std::string_view bytes, std::uint32_t before = 0);

/// The part of a file of records that belongs to a checkpoint.
struct LogExtent {
  std::uint64_t number = 0;  ///< in the file's name; 0 for no file
  std::uint64_t bytes = 0;
  std::uint32_t checksum = 0;
};

/// How much of a History is in the file.
struct LogCursor {
  std::size_t nodes = 0;
  std::size_t words = 0;
  std::size_t stretches = 0;
};

[[nodiscard]] std::string encode_checkpoint(const std::string& owner, const Checkpoint& checkpoint,
                                            const HistoryNames& names, const LogExtent& log);
/// The next piece of a file of records. It takes what follows the cursor, and moves the cursor on; it is
/// empty if nothing does.
[[nodiscard]] std::string encode_additions(const History& history, LogCursor& cursor);

// These throw std::runtime_error with the cause. The checkpoint comes first.
LogExtent decode_checkpoint(const std::string& bytes, Snapshot& snapshot);
void decode_log(std::string bytes, const LogExtent& log, History& history);

}  // namespace cbmon
