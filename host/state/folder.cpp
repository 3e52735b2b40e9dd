#include "host/state/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>

#include "cbmon/error.hpp"

namespace cbmon {
namespace {

namespace fs = std::filesystem;

constexpr const char* checkpoint_name = "checkpoint";
constexpr const char* draft_name = "checkpoint.new";
constexpr std::string_view log_prefix = "records-";

std::string log_name(std::uint64_t number) { return fmt::format("{}{}", log_prefix, number); }

std::string contents_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::strerror(errno));
  std::string bytes(fs::file_size(path), '\0');
  if (!file.read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
    throw std::runtime_error(std::strerror(errno));
  return bytes;
}

}  // namespace

StateFolder::StateFolder(fs::path path, std::string owner)
    : path_(std::move(path)), owner_(std::move(owner)) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (!error) folder_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder_) {
    throw UsageError(fmt::format("cannot keep the state in {}: {}", path_.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  if (flock(folder_.get(), LOCK_EX | LOCK_NB) == 0) return;
  check(errno == EWOULDBLOCK);
  throw UsageError(fmt::format(
      "the state in {} is in use by another process; stop that one, or use another folder", path_.string()));
}

Snapshot StateFolder::load() {
  Snapshot snapshot;
  fs::path file = path_ / checkpoint_name;
  if (!fs::exists(file) && logs().empty()) {
    // From here on, records without a checkpoint are a sign of damage.
    commit(encode_checkpoint("", {}, {}, {}));
    return snapshot;
  }
  try {
    log_ = decode_checkpoint(contents_of(file), snapshot);
    file = path_ / log_name(log_.number);
    if (log_.number != 0) decode_log(contents_of(file), log_, snapshot.history);
  } catch (const std::runtime_error& error) {
    throw UsageError(
        fmt::format("cannot resume from the state in {}: {}. Nothing was changed; restore the folder from a "
                    "backup, or move it aside to start with empty windows",
                    file.string(), error.what()));
  }
  if (!snapshot.owner.empty() && snapshot.owner != owner_) {
    throw UsageError(fmt::format("the state in {} is that of `cbmon {}`; give `cbmon {}` a folder of its own",
                                 path_.string(), snapshot.owner, owner_));
  }
  return snapshot;
}

void StateFolder::save(const Checkpoint& checkpoint, const History& history) {
  const bool afresh = edition_ != history.edition;
  LogExtent log = afresh ? LogExtent{log_.number + 1} : log_;
  LogCursor cursor = afresh ? LogCursor{} : cursor_;
  const std::string additions = encode_additions(history, cursor);
  if (afresh || !additions.empty()) write(log_name(log.number), log.bytes, additions);
  if (afresh) check(fsync(folder_.get()) == 0);
  log.bytes += additions.size();
  log.checksum = checksum_of(additions, log.checksum);
  commit(encode_checkpoint(owner_, checkpoint, history.names, log));

  log_ = log;
  cursor_ = cursor;
  edition_ = history.edition;
  if (afresh) remove_old_logs();
}

/// Replaces what the file holds from `offset` on.
void StateFolder::write(const std::string& name, std::uint64_t offset, std::string_view bytes) const {
  const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (offset == 0 ? O_TRUNC : 0);
  const Descriptor file(openat(folder_.get(), name.c_str(), flags, 0666));
  check(static_cast<bool>(file));
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    check(written > 0);
    bytes.remove_prefix(written);
    offset += written;
  }
  check(fdatasync(file.get()) == 0);
}

void StateFolder::commit(const std::string& checkpoint) const {
  write(draft_name, 0, checkpoint);
  check(renameat(folder_.get(), draft_name, folder_.get(), checkpoint_name) == 0);
  check(fsync(folder_.get()) == 0);
}

void StateFolder::remove_old_logs() const {
  for (const fs::path& log : logs()) {
    if (log.filename() != log_name(log_.number)) fs::remove(log);
  }
}

std::vector<fs::path> StateFolder::logs() const {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(log_prefix) &&
        name.find_first_not_of("0123456789", log_prefix.size()) == std::string::npos)
      found.push_back(entry.path());
  }
  return found;
}

void StateFolder::check(bool ok) const {
  if (ok) return;
  const int error = errno;
  throw std::system_error(
      error, std::generic_category(),
      fmt::format("cannot save the state in {}, where the last one is intact", path_.string()));
}

}  // namespace cbmon
