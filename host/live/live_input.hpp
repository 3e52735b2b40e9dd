#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/live/live_builder.hpp"
#include "host/live/tail.hpp"

namespace cbmon {

/// Whether an input that starts so is lines of UTF-8 as it stands, and neither compressed nor a JSON array.
[[nodiscard]] bool can_be_live(std::string_view head);

/// Parses the whole records of a Tail as they come.
class LiveInput {
 public:
  enum class Event : std::uint8_t { batch, busy, nothing, end };

  /// `node_name` is for records that name none. Throws UsageError, as does `read`, for an input that cannot
  /// be read or understood.
  LiveInput(const std::string& path, std::string node_name, bool follow, const SavedInput& saved,
            TimeGate gate);
  LiveInput(const LiveInput&) = delete;
  LiveInput& operator=(const LiveInput&) = delete;

  /// Throws UsageError if the file has a header that lacks a field.
  void check(const Grammar& grammar) const;
  /// Comes before the first `read`. `grammar` must last until the next call.
  void use(const Grammar& grammar);

  /// Never waits. After `busy` there may be more at once.
  Event read();
  /// The last batch, the line on which it starts, and the bytes that it took.
  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] std::uint64_t batch_line() const { return line_ - batch_.lines; }
  [[nodiscard]] std::uint64_t batch_bytes() const { return chunk_.size; }
  [[nodiscard]] Vocabulary& vocabulary() { return builder_->vocabulary(); }
  [[nodiscard]] const Layout& layout() const { return *layout_; }

  /// Whether it has finished one file and read nothing of the next, by which that could be recognised.
  [[nodiscard]] bool between_files() const { return next_file_; }
  /// Sets all but the front.
  void note_place(SavedInput& input) const;
  [[nodiscard]] int pipe() const { return tail_.pipe(); }

 private:
  /// The layout of the present file, and the line after its header.
  [[nodiscard]] std::pair<std::shared_ptr<Layout>, std::size_t> survey(const Grammar& grammar,
                                                                       bool whole) const;
  bool learn_layout(bool ended);
  bool cut(bool ended);
  void parse();

  std::string path_;
  std::string node_name_;
  TimeGate gate_;
  Tail tail_;
  const Grammar* grammar_ = nullptr;
  std::optional<LiveBuilder> builder_;

  std::shared_ptr<Layout> layout_;  ///< null until it is known
  std::string head_;                ///< of the file that `rest_` is from
  bool at_start_;                   ///< whether `rest_` starts where the file does
  bool next_file_ = false;          ///< whether the Tail has moved on
  bool ended_ = false;
  bool skipping_ = false;  ///< to the end of a line that is too long
  std::string rest_;
  std::uint64_t line_;
  Chunk chunk_;
  Batch batch_;
};

}  // namespace cbmon
