#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "host/core/descriptor.hpp"
#include "host/state/format.hpp"

namespace cbmon {

/// Keeps a Snapshot on disk: a `checkpoint`, and the file `records-N` that it names. A save appends to the
/// records, or writes them under the next number, and takes effect as the checkpoint is replaced.
class StateFolder {
 public:
  /// Makes the folder if need be, and locks it. Throws UsageError if it cannot, or another process has.
  /// `owner` is the command, with the options that a later one must share.
  StateFolder(std::filesystem::path path, std::string owner);

  /// Comes first. Throws UsageError, and changes nothing, if the state is damaged or another owner's.
  [[nodiscard]] Snapshot load();
  /// On disk once it returns. If it throws std::system_error, the last state is intact.
  void save(const Checkpoint& checkpoint, const History& history);

 private:
  void write(const std::string& name, std::uint64_t offset, std::string_view bytes) const;
  void commit(const std::string& checkpoint) const;
  void remove_old_logs() const;
  [[nodiscard]] std::vector<std::filesystem::path> logs() const;
  void check(bool ok) const;

  std::filesystem::path path_;
  std::string owner_;
  Descriptor folder_;
  LogExtent log_;
  LogCursor cursor_;
  std::optional<std::uint64_t> edition_;  ///< of the History in the file
};

}  // namespace cbmon
