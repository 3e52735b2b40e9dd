#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/input/dictionary.hpp"
#include "host/input/file.hpp"

namespace cbmon {

/// A Dictionary of words whose memory can be bounded. When it is full, its words move to a temporary file and
/// it starts again. Their ids keep their meaning, but such a word gets another id if it comes back.
class WordArchive {
 public:
  struct Translation {
    Dictionary::Translation ids;
    std::size_t pages = 0;  ///< in the file, when `ids` was begun
  };

  /// The keywords have the first ids, and never another. They must outlive the archive. With a `capacity`
  /// of 0, all words stay in memory.
  WordArchive(std::span<const std::string> keywords, std::size_t capacity);

  /// As Dictionary::translate. Throws std::system_error if the temporary folder cannot be used.
  void translate(std::span<std::uint32_t> ids, const WordTable& table, Translation& translation);

  /// Safe while another thread translates. With a capacity, the text is valid only until the next call.
  [[nodiscard]] std::string_view word(std::uint32_t id);

 private:
  static constexpr std::size_t page_words = 64;

  void start_afresh();
  void file_recent_words();
  void load_page(std::size_t page);
  [[nodiscard]] std::size_t pages() const { return page_starts_.size() - 1; }
  [[nodiscard]] std::uint32_t filed_ids() const { return static_cast<std::uint32_t>(pages() * page_words); }

  std::span<const std::string> keywords_;
  std::size_t capacity_;
  std::mutex mutex_;
  std::unique_ptr<Dictionary> recent_;  ///< past the keywords, its ids are `filed_ids()` too low
  std::string recent_word_;

  File file_;  ///< a line for each id
  std::vector<std::int64_t> page_starts_{0};
  std::size_t loaded_page_ = SIZE_MAX;
  std::string page_text_;
  std::vector<std::string_view> page_;
};

}  // namespace cbmon
