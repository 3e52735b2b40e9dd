#include "host/input/sorter.hpp"

#include <algorithm>
#include <queue>
#include <utility>

namespace cbmon {
namespace {

using Sink = std::function<void(const Records&)>;

constexpr std::size_t block_bytes = std::size_t{128} << 10;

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
  const std::int64_t start = file_.end();
  sort_into_blocks(held_, [&](const Records& block) { file_.append(block); });
  runs_.push_back({start, file_.end()});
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
  std::vector<Cursor> cursors(runs_.size());
  held_ = {};
  const auto advance = [&](std::size_t run) {
    Cursor& cursor = cursors[run];
    if (cursor.next == cursor.block.size()) {
      if (runs_[run].start == runs_[run].end) return;
      file_.read(runs_[run].start, cursor.block);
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
