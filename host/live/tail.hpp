#pragma once

#include <cstdint>
#include <string>

#include "host/core/descriptor.hpp"
#include "host/state/snapshot.hpp"

namespace cbmon {

/// Whether the input is a file that can be read again.
[[nodiscard]] bool is_file(const std::string& path);
/// The size of the byte-order mark with which UTF-8 text starts, or 0.
[[nodiscard]] inline std::size_t mark_size_of(std::string_view head) {
  return head.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

/// Notes the start of a file, and tells whether a file has the start that was noted.
void note_head(const std::string& path, SavedInput& input);
[[nodiscard]] bool has_head(const std::string& path, const SavedInput& input);

/// The bytes of a pipe, or of a log file across rotation, as they come. It never waits.
class Tail {
 public:
  enum class Event : std::uint8_t {
    bytes,
    nothing,
    new_file,  ///< the last one has ended, and the next bytes are the first of another
    end,
  };

  /// A file is read from the saved place, in whichever file has been rotated from it since. Unless `follow`
  /// is set, it has an end. Throws UsageError if it cannot be read.
  Tail(std::string path, bool follow, const SavedInput& saved);

  /// Appends to `text`.
  Event read(std::string& text);

  /// The start of the present file, as far as it has been read.
  [[nodiscard]] const std::string& head() const { return head_; }
  /// How much of it has been read.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  /// Of the byte-order mark, which places do not count.
  [[nodiscard]] std::size_t mark_size() const { return mark_size_of(head_); }
  /// Sets all but the line and the front, for a reader that has yet to use the last `unused` bytes.
  void note_place(std::size_t unused, SavedInput& input) const;
  /// What to poll; -1 for a file.
  [[nodiscard]] int pipe() const { return is_pipe_ ? file_.get() : -1; }

 private:
  void open(const std::string& path);
  bool find(const SavedInput& place);
  Event read_pipe(std::string& text);
  Event read_file(std::string& text);
  Event take(std::string_view bytes, std::string& text);
  [[nodiscard]] std::string successor() const;

  std::string path_;
  bool follow_;
  bool is_pipe_;
  Descriptor file_;
  std::uint64_t offset_ = 0;
  std::string head_;
  std::string buffer_;
};

}  // namespace cbmon
