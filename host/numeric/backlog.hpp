#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/numeric/forwarder.hpp"
#include "host/numeric/record_queue.hpp"

namespace cbmon::numeric {

/// The messages of `forward` that one silent node has withheld.
///
/// A catch-up leaves the coordinator just where those messages would have. It is either a replay of them
/// all, or a digest of what still matters:
///   - with windows in time, a replay of those that are still in the longest;
///   - with a window in records, how many of its records are new and those records. Unless they fill it, then
///     how many older ones the coordinator keeps and a `Summed`, and the node's drift if that says so.
/// A digest ends with its worth, and with the last readings that the records left out made different.
class Backlog {
 public:
  /// What is the same for all nodes of a feed.
  struct Terms {
    Terms(const Feed& of, std::int64_t every);

    const Feed& feed;
    Extent window;  ///< the longest
    std::int64_t tick_length;
    std::uint64_t most_stale_bytes;  ///< with more of them a digest is shorter, so no replay is kept
  };

  /// The node as it is when it catches up.
  struct Present {
    std::uint32_t node = 0;
    std::int64_t at = 0;
    std::span<const Decimal> last_readings;
    ForwardMemory::Held held;
    const Tally* drift = nullptr;
    std::uint64_t overhead = 0;  ///< what withholding a message spares besides its own bytes
  };

  /// Starts afresh, when the coordinator has all messages and so knows `last_readings`.
  void restart(std::span<const Decimal> last_readings);
  /// Takes the message of one slot of the forwarder's last tick.
  void withhold(const Terms& terms, std::int64_t at, const Forwarder& forwarder, std::size_t slot);

  /// Whether dating the messages costs more than withholding them spares, plus `leeway` of their worth. That
  /// can be so where other feeds pay the headers and the messages are many ticks apart.
  [[nodiscard]] bool outgrows(std::uint64_t overhead, double leeway) const {
    const std::uint64_t spared = messages_ * overhead;
    return date_bytes_ > spared + 1 &&
           static_cast<double>(date_bytes_ - spared - 1) > leeway * static_cast<double>(bytes_ + spared);
  }

  /// Chooses the shortest catch-up.
  [[nodiscard]] std::pair<Format, CatchUp> catch_up(const Terms& terms, const Present& present);
  /// Encodes it, if the forwarder makes text.
  void put(ByteWriter& out, Format format, const Terms& terms, const Present& present) const;

 private:
  /// A message, with windows in time.
  struct Pane {
    std::int64_t at = 0;
    std::size_t records = 0;  ///< 0 if it is a sum
    std::uint64_t bytes = 0;
    Payload sum;
  };

  [[nodiscard]] bool has_replay(const Terms& terms) const {
    return messages_ <= 1 || stale_bytes_ <= terms.most_stale_bytes;
  }
  [[nodiscard]] std::uint64_t worth(const Present& present) const {
    return bytes_ + messages_ * present.overhead;
  }
  [[nodiscard]] std::uint64_t closing_date(const Terms& terms, std::int64_t at) const {
    return date_of((at - newest_) / terms.tick_length, Format::nothing);
  }
  void drop_expired_panes(const Terms& terms, std::int64_t at);

  template <class Out>
  void put_digest(Out& out, const Terms& terms, const Present& present) const;
  template <class Out>
  void put_panes(Out& out, const Terms& terms, std::int64_t at, Decimal* last) const;
  template <class Out>
  void put_window(Out& out, const Terms& terms, const Present& present, Decimal* last) const;

  std::vector<Decimal> told_readings_;
  std::uint64_t messages_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t date_bytes_ = 0;
  std::uint64_t stale_bytes_ = 0;  // roughly, those of `bytes_` that a digest leaves out
  std::int64_t newest_ = 0;
  Format newest_format_ = Format::nothing;
  bool only_new_records_ = true;
  ByteWriter replay_;  // but for its closing date

  RecordQueue records_;      // those that the coordinator may have to hold one by one
  std::vector<Pane> panes_;  // from `first_pane_` on
  std::size_t first_pane_ = 0;
};

}  // namespace cbmon::numeric
