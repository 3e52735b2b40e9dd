#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "host/wire/bytes.hpp"

namespace cbmon {

/// The coordinator's side of a ForwardMemory: the records that it holds one by one. All its functions
/// throw MalformedMessage if a window would hold fewer records than none, or more than its length.
template <class Record>
class ForwardMirror {
 public:
  explicit ForwardMirror(std::int64_t length) : length_(length) {}

  /// Decodes what ForwardMemory::put_records wrote. `get()` decodes one record, and `count(record, sign)` is
  /// called for each that enters or leaves the node's window.
  template <class Get, class Count>
  void get_records(ByteReader& in, std::uint32_t node, Get get, Count count) {
    Held& held = held_[node];
    const std::uint64_t head = in.get();
    const std::int64_t added = ByteReader::below(head / 2, std::min<std::int64_t>(length_, INT32_MAX) + 1);
    std::int64_t sent = head % 2 != 0 ? in.get_below(INT32_MAX) : 0;
    const std::int64_t displaced = std::max<std::int64_t>(held.records + added - length_, 0);
    for (std::int64_t i = 0; i < added; ++i) count(held.known.emplace_back(get()), 1);
    held.records += added;

    for (std::int64_t left = 0; left < displaced || sent > 0; ++left) {
      expect(held.records != 0, "a record leaves an empty window");
      const bool known = held.records == std::ssize(held.known);
      if (known && left < displaced) {
        count(held.known.front(), -1);
      } else {
        expect(sent-- > 0, "a leaving record is missing");
        count(get(), -1);
      }
      if (known) held.known.pop_front();
      --held.records;
    }
  }

  /// Notes a sum, which changed the number of the node's records by `change`.
  void take_sum(std::uint32_t node, std::int64_t change) {
    held_[node].known.clear();
    take_late(node, change, {});
  }

  /// Notes messages that were held back, and changed that number by `change`. `newest` are the last records
  /// that they brought, with no sum since.
  void take_late(std::uint32_t node, std::int64_t change, const std::vector<Record>& newest) {
    Held& held = held_[node];
    held.records += change;
    expect(held.records >= 0 && held.records <= length_, "a window's records are out of range");
    held.known.insert(held.known.end(), newest.begin(), newest.end());
    while (std::ssize(held.known) > held.records) held.known.pop_front();
  }

 private:
  struct Held {
    std::int64_t records = 0;
    std::deque<Record> known;  ///< the newest ones
  };

  std::int64_t length_;
  std::unordered_map<std::uint32_t, Held> held_;  ///< by node
};

}  // namespace cbmon
