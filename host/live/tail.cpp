#include "host/live/tail.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <tuple>
#include <utility>

#include "cbmon/error.hpp"
#include "host/input/source.hpp"
#include "host/state/format.hpp"

namespace cbmon {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t read_bytes = std::size_t{256} << 10;
constexpr std::size_t head_bytes = std::size_t{64} << 10;
/// A file is recognised by this much of its start, which survives a rename, a copy and a restore.
constexpr std::size_t known_by_bytes = 4096;

[[noreturn]] void fail(const std::string& path) {
  const int error = errno;
  throw UsageError(fmt::format("cannot read {}: {}", display_name(path), std::strerror(error)));
}

std::string start_of(const Descriptor& file, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(pread(file.get(), bytes.data(), size, 0), 0));
  return bytes;
}

Descriptor open_to_read(const std::string& path) {
  return Descriptor(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

void note_start(std::string_view head, SavedInput& input) {
  head = head.substr(0, known_by_bytes);
  input.head_size = static_cast<std::uint32_t>(head.size());
  input.head_checksum = checksum_of(head);
}

/// The files that rotation makes of a log, such as app.log.1, app.log-20250301 and app-2025-03-01.log.
std::vector<std::string> rotated_from(const std::string& path) {
  const fs::path log = fs::absolute(path);
  const std::string stem = log.stem();
  const std::string ending = log.extension();
  std::vector<std::string> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(log.parent_path(), ignored)) {
    std::string name = entry.path().filename();
    if (!name.starts_with(stem) || !entry.is_regular_file(ignored)) continue;
    name.erase(0, stem.size());
    // Without a date, "node-2.log" is more likely a log of its own than an old "node.log".
    constexpr std::size_t shortest_date = 9;
    if (name.starts_with(ending)) {
      name.erase(0, ending.size());
    } else if (name.ends_with(ending) && name.size() >= ending.size() + shortest_date) {
      name.resize(name.size() - ending.size());
    } else {
      continue;
    }
    const bool numbered =
        name.find_first_of(".-_") == 0 && name.find_first_not_of("0123456789.-_T") == std::string::npos;
    if (numbered || name == ".old") found.push_back(entry.path());
  }
  return found;
}

auto changed_at(const struct stat& status) {
  return std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace

bool is_file(const std::string& path) {
  std::error_code ignored;
  return path != "-" && !fs::is_other(path, ignored);
}

void note_head(const std::string& path, SavedInput& input) {
  note_start(start_of(open_to_read(path), known_by_bytes), input);
}

bool has_head(const std::string& path, const SavedInput& input) {
  const std::string head = start_of(open_to_read(path), input.head_size);
  return head.size() == input.head_size && checksum_of(head) == input.head_checksum;
}

Tail::Tail(std::string path, bool follow, const SavedInput& saved)
    : path_(std::move(path)), follow_(follow), is_pipe_(!is_file(path_)), buffer_(read_bytes, '\0') {
  if (path_ == "-") {
    file_ = Descriptor(dup(STDIN_FILENO));
    if (!file_) fail(path_);
  } else if (is_pipe_ || saved.bytes == 0 || !find(saved)) {
    open(path_);
  }
  // A wider pipe lets its writer go on during a tick or a save. It is no loss if this fails.
  if (is_pipe_) fcntl(file_.get(), F_SETPIPE_SZ, 1 << 20);
}

void Tail::open(const std::string& path) {
  file_ = open_to_read(path);
  if (!file_) fail(path);
  offset_ = 0;
  head_.clear();
}

/// Goes to a place in the log, or in the file that it has become.
bool Tail::find(const SavedInput& place) {
  std::vector<std::string> candidates = rotated_from(path_);
  candidates.insert(candidates.begin(), path_);
  for (const std::string& candidate : candidates) {
    std::error_code gone;
    if (fs::file_size(candidate, gone) < place.bytes || gone || !has_head(candidate, place)) continue;
    open(candidate);
    head_ = start_of(file_, head_bytes);
    offset_ = place.bytes + mark_size();
    head_.resize(std::min<std::uint64_t>(head_.size(), offset_));
    return true;
  }
  fmt::print(stderr,
             "warning: {} was replaced, and the old file is gone or compressed; any records at its end that "
             "were not yet read are missing\n",
             display_name(path_));
  return false;
}

Tail::Event Tail::read(std::string& text) { return is_pipe_ ? read_pipe(text) : read_file(text); }

Tail::Event Tail::read_pipe(std::string& text) {
  if (path_ == "-" && !unread_standard_input().empty())
    return take(std::exchange(unread_standard_input(), {}), text);
  pollfd request{file_.get(), POLLIN, 0};
  if (poll(&request, 1, 0) <= 0) return Event::nothing;
  const ssize_t size = ::read(file_.get(), buffer_.data(), buffer_.size());
  if (size < 0 && errno != EAGAIN && errno != EINTR) fail(path_);
  if (size <= 0) return size == 0 ? Event::end : Event::nothing;
  return take({buffer_.data(), static_cast<std::size_t>(size)}, text);
}

Tail::Event Tail::read_file(std::string& text) {
  // The successor is looked for first, so that all that was written before it began is read.
  const std::string next = follow_ ? successor() : "";
  const ssize_t size = pread(file_.get(), buffer_.data(), buffer_.size(), static_cast<off_t>(offset_));
  struct stat status {};
  if (size < 0 || fstat(file_.get(), &status) != 0) fail(path_);

  const std::size_t known = std::min(head_.size(), known_by_bytes);
  if (static_cast<std::uint64_t>(status.st_size) < offset_ ||
      start_of(file_, known) != head_.substr(0, known)) {
    SavedInput place;  // it has been emptied, perhaps after a copy was made
    note_place(0, place);
    if (find(place)) return Event::bytes;
    open(path_);
    return Event::new_file;
  }
  if (size > 0) return take({buffer_.data(), static_cast<std::size_t>(size)}, text);
  if (next.empty()) return follow_ ? Event::nothing : Event::end;
  open(next);
  return Event::new_file;
}

Tail::Event Tail::take(std::string_view bytes, std::string& text) {
  head_.append(bytes.substr(0, head_bytes - head_.size()));
  offset_ += bytes.size();
  text.append(bytes);
  return Event::bytes;
}

/// If the present file is no longer the log, the next one that has been written to.
std::string Tail::successor() const {
  struct stat present {};
  struct stat other {};
  const auto is_another = [&](const std::string& path) {
    return stat(path.c_str(), &other) == 0 && other.st_size > 0 &&
           std::tie(other.st_dev, other.st_ino) != std::tie(present.st_dev, present.st_ino);
  };
  fstat(file_.get(), &present);
  if (stat(path_.c_str(), &other) == 0 && other.st_ino == present.st_ino) return "";

  std::string next = is_another(path_) ? path_ : "";
  std::optional<decltype(changed_at(present))> oldest;
  for (const std::string& rotated : rotated_from(path_)) {
    if (!is_another(rotated) || changed_at(other) <= changed_at(present)) continue;
    if (oldest && changed_at(other) >= *oldest) continue;
    oldest = changed_at(other);
    next = rotated;
  }
  return next;
}

void Tail::note_place(std::size_t unused, SavedInput& input) const {
  const std::uint64_t used = offset_ - unused;
  input.bytes = is_pipe_ || used < mark_size() ? 0 : used - mark_size();
  note_start(std::string_view(head_).substr(0, is_pipe_ ? 0 : used), input);
}

}  // namespace cbmon
