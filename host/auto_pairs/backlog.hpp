#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "host/auto_pairs/messages.hpp"
#include "host/wire/accumulator.hpp"

namespace cbmon::auto_pairs {

/// What a withholding node would have to send to be in step with `forward` again, and the exact size of it.
class Backlog {
 public:
  explicit Backlog(const Terms& terms) : terms_(terms) {}

  [[nodiscard]] std::uint64_t bytes() const {
    return pane_bytes_ + (terms_.in_records ? listed_bytes_ + end_of_listings_bytes : 0);
  }

  /// Drops the panes that have left a window in time, or sums up those of a window in records. The size
  /// never grows. `scratch` is left empty.
  void shrink(Time at, Accumulator& scratch);

  /// Adds a pane that adds `bytes`, as given by `size_of`.
  void hold(HeldPane pane, std::uint64_t bytes);

  /// With a window in records: notes how `forward` would have sent a pane, after which the node's window
  /// holds `records`. It adds at most the size of that pane.
  void note_listing(const Panes& panes, std::size_t pane, std::int64_t records);

  [[nodiscard]] CatchUp surrender(std::uint32_t node) &&;

 private:
  struct Held {
    HeldPane pane;
    std::uint64_t bytes = 0;
  };
  struct Listing {
    std::int64_t records = 0;
    std::uint64_t bytes = 0;
    Payload payload;  ///< only at a site
  };
  static constexpr std::uint64_t end_of_listings_bytes = 1;

  void merge(Accumulator& scratch);

  const Terms& terms_;
  std::deque<Held> panes_;
  std::uint64_t pane_bytes_ = 0;
  std::uint64_t merged_bytes_ = 0;  ///< `pane_bytes_` after the last merge
  std::deque<Listing> listings_;
  std::int64_t listed_records_ = 0;
  std::uint64_t listed_bytes_ = 0;
  bool after_sum_ = false;
};

}  // namespace cbmon::auto_pairs
