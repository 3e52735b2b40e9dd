#include "host/input/sorter.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <queue>
#include <system_error>
#include <utility>

namespace cbmon {
namespace {

using Sink = std::function<void(const Records&)>;

constexpr std::size_t block_bytes = std::size_t{128} << 10;

template <class R, class Visit>
void for_each_column(R& records, Visit visit) {
  visit(records.time);
  visit(records.node);
  visit(records.word_start);
  visit(records.words);
  visit(records.values);
  visit(records.passes);
}

std::size_t bytes_of(const Records& records) {
  std::size_t bytes = 0;
  for_each_column(records, [&](const auto& column) { bytes += std::span(column).size_bytes(); });
  return bytes;
}

void check(bool ok) {
  if (ok) return;
  throw std::system_error(errno, std::generic_category(),
                          "cannot keep records in the temporary folder for sorting (TMPDIR names another)");
}

File open_temporary() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "cbmon-sort-XXXXXX";
  errno = error.value();
  const int descriptor = error ? -1 : mkstemp(path.data());
  check(descriptor >= 0);
  unlink(path.c_str());
  File file(fdopen(descriptor, "w+b"));
  check(file != nullptr);
  return file;
}

void write_block(std::FILE* file, const Records& block) {
  for_each_column(block, [&](const auto& column) {
    const std::size_t size = column.size();
    check(std::fwrite(&size, sizeof size, 1, file) == 1);
    check(size == 0 || std::fwrite(column.data(), sizeof column[0], size, file) == size);
  });
}

/// Reads the block at `position`, and moves that past it.
void read_block(std::FILE* file, std::int64_t& position, Records& block) {
  check(fseeko(file, position, SEEK_SET) == 0);
  for_each_column(block, [&](auto& column) {
    std::size_t size = 0;
    check(std::fread(&size, sizeof size, 1, file) == 1);
    column.resize(size);
    check(size == 0 || std::fread(column.data(), sizeof column[0], size, file) == size);
  });
  position = ftello(file);
}

/// Gathers records into blocks.
class Blocks {
 public:
  explicit Blocks(const Sink& sink) : sink_(sink) {}

  void add(const Records& records, std::size_t first, std::size_t last) {
    block_.append(records, first, last);
    if (bytes_of(block_) >= block_bytes) flush();
  }
  void flush() {
    if (!block_.empty()) sink_(block_);
    block_.clear();
  }

 private:
  const Sink& sink_;
  Records block_;
};

void sort_into_blocks(const Records& records, const Sink& sink) {
  constexpr std::size_t max_stretch = 256;
  std::vector<std::pair<Time, std::size_t>> order(records.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {records.time[i], i};
  if (!std::ranges::is_sorted(records.time))
    std::ranges::stable_sort(order, {}, [](auto key) { return key.first; });

  Blocks blocks(sink);
  for (std::size_t i = 0; i < order.size();) {
    const std::size_t first = order[i++].second;
    std::size_t last = first + 1;
    for (; i < order.size() && order[i].second == last && last - first < max_stretch; ++i) ++last;
    blocks.add(records, first, last);
  }
  blocks.flush();
}

}  // namespace

void Sorter::add(const Records& records) {
  held_.append(records, 0, records.size());
  if (bytes_of(held_) >= memory_bytes_) spill();
}

void Sorter::spill() {
  if (held_.empty()) return;
  if (!file_) file_ = open_temporary();
  const std::int64_t start = ftello(file_.get());
  sort_into_blocks(held_, [&](const Records& block) { write_block(file_.get(), block); });
  check(std::fflush(file_.get()) == 0);
  runs_.push_back({start, ftello(file_.get())});
  held_.clear();
}

void Sorter::drain(const Sink& sink) {
  if (runs_.empty()) {
    sort_into_blocks(held_, sink);
    return;
  }
  spill();
  merge(sink);
}

void Sorter::merge(const Sink& sink) {
  struct Cursor {
    Records block;
    std::size_t next = 0;
  };
  // Among equal times the earlier run comes first, which keeps the sort stable.
  using Head = std::pair<Time, std::size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  std::vector<Cursor> cursors(runs_.size(), {held_});
  held_ = {};
  const auto advance = [&](std::size_t run) {
    Cursor& cursor = cursors[run];
    if (cursor.next == cursor.block.size()) {
      if (runs_[run].start == runs_[run].end) return;
      read_block(file_.get(), runs_[run].start, cursor.block);
      cursor.next = 0;
    }
    heads.emplace(cursor.block.time[cursor.next], run);
  };
  for (std::size_t run = 0; run < runs_.size(); ++run) advance(run);

  Blocks blocks(sink);
  while (!heads.empty()) {
    const std::size_t run = heads.top().second;
    heads.pop();
    auto& [block, next] = cursors[run];
    const std::size_t first = next++;
    while (next < block.size() && (heads.empty() || Head(block.time[next], run) < heads.top())) ++next;
    blocks.add(block, first, next);
    advance(run);
  }
  blocks.flush();
}

}  // namespace cbmon
