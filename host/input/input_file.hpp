#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/schema.hpp"
#include "host/input/fields.hpp"
#include "host/input/layout.hpp"
#include "host/input/source.hpp"

namespace cbmon {

/// A piece of a file that one thread can parse by itself.
struct Chunk {
  [[nodiscard]] std::string_view text() const { return {buffer.data(), size}; }

  std::vector<char> buffer;  ///< the text, then at least its padding
  std::size_t size = 0;
  /// If not empty, the text is not whole records but the start of one that is left out for this cause.
  std::string problem;
  std::uint64_t bytes = 0;          ///< of the decompressed file that this chunk accounts for
  std::uint64_t file_position = 0;  ///< how much of the stored file had been read with it
};

/// Cuts a file into chunks, having learned its layout.
class InputFile {
 public:
  /// Reads as much as it takes to learn the layout. Throws UsageError if that cannot be done.
  InputFile(const std::string& path, std::string node_name, const Schema& schema, const Fields& fields,
            std::size_t chunk_bytes);
  /// The same for text that comes from `source`.
  InputFile(std::unique_ptr<Source> source, const std::string& path, std::string node_name,
            const Schema& schema, const Fields& fields, std::size_t chunk_bytes);

  /// Before the first chunk, passes over this much text, which ends where a record does.
  void skip(std::uint64_t bytes);

  [[nodiscard]] const std::shared_ptr<Layout>& layout() const { return layout_; }
  /// The line, from 1, on which the first chunk starts.
  [[nodiscard]] std::size_t first_line() const { return first_line_; }

  /// Fills `chunk`, reusing its memory; false at the end.
  bool next(Chunk& chunk);

 private:
  void read_head(const std::string& path, const Fields& fields);
  void survey(const Schema& schema, const Fields& fields);
  bool cut(Chunk& chunk);
  void read_more(Chunk& chunk, std::size_t size);
  void cut_last(Chunk& chunk);
  void skip_long_record(Chunk& chunk);
  void keep_rest(Chunk& chunk, std::size_t size);

  std::unique_ptr<Source> source_;
  std::shared_ptr<Layout> layout_;
  std::size_t chunk_bytes_;
  std::size_t first_line_ = 1;
  bool ends_lines_with_return_ = false;
  bool is_array_ = false;
  char last_byte_ = 0;  ///< read so far that is not blank

  std::string rest_;  ///< read, and in no chunk yet
  std::uint64_t bytes_read_ = 0;
  std::uint64_t bytes_cut_ = 0;
  bool at_end_ = false;  ///< of the source
  bool finished_ = false;
  std::deque<Chunk> surveyed_;
};

/// The Chunk::problem of a record past `max_record_bytes`.
[[nodiscard]] std::string record_too_long();

/// For each path, the node of its records that name none: the file's name without its endings, or the whole
/// path where that would make two files one node. A `lone_name` stands for the name of a single path.
[[nodiscard]] std::vector<std::string> node_names_of(const std::vector<std::string>& paths,
                                                     const std::string& lone_name = {});

}  // namespace cbmon
