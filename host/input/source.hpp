#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace cbmon {

/// A stream of bytes.
class Source {
 public:
  Source() = default;
  virtual ~Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// Fills `buffer` and returns the bytes written, which are fewer only at the end.
  virtual std::size_t read(std::span<char> buffer) = 0;
  /// The bytes taken from the file so far.
  [[nodiscard]] virtual std::uint64_t file_position() const = 0;
  /// Why the stream ended early, as a cut-off archive does; empty if it did not.
  [[nodiscard]] virtual std::string damage() const = 0;
};

/// The text of a file, or of standard input for "-": decompressed, and in UTF-8 without a byte-order
/// mark if it has one. Throws UsageError if the file cannot be opened or is of a kind that holds no text.
[[nodiscard]] std::unique_ptr<Source> open_source(const std::string& path);

/// The same for bytes in memory.
[[nodiscard]] std::unique_ptr<Source> open_bytes(std::string bytes, const std::string& path);

/// Whether those two would decompress a file that starts so.
[[nodiscard]] bool is_compressed(std::string_view head);

/// Bytes that were taken from standard input for a look. Whoever reads it next takes them from here first.
[[nodiscard]] std::string& unread_standard_input();

/// How messages name an input.
[[nodiscard]] std::string display_name(const std::string& path);

}  // namespace cbmon
