#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/arithmetic/decimal.hpp"
#include "host/numeric/feed.hpp"
#include "host/numeric/tallier.hpp"
#include "host/protocol/forward_memory.hpp"

namespace cbmon::numeric {

/// The nodes' half of `forward` for one feed. A node that changed sends its new records or their summed
/// change, whichever is shorter. With a window in records the sum is the net change.
class Forwarder {
 public:
  struct Message {
    std::uint64_t bytes = 0;
    bool summed = false;
    bool only_new_records = false;  ///< neither a sum nor any record that leaves
  };

  /// `feed` must outlive the forwarder.
  Forwarder(const Feed& feed, std::optional<Time> max_age);

  /// Writes the tick's messages. Returns their sum, or null if there are none.
  std::shared_ptr<const Tally> advance(const Tick& tick);

  /// The records that the feed sees of the last tick.
  [[nodiscard]] const std::shared_ptr<const Records>& selected() const { return selected_; }
  /// What the messages are about: with windows in time, only the new records.
  [[nodiscard]] const Movement& movement() const { return movement_; }
  /// Loaded with that movement.
  [[nodiscard]] Tallier& tallier() { return tallier_; }
  /// One for each slot of the movement.
  [[nodiscard]] const std::vector<Message>& messages() const { return messages_; }
  /// The readings from which a node's next differences will be taken.
  [[nodiscard]] std::span<const Decimal> last_readings(std::uint32_t node) const {
    return {last_.data() + node * working_.size(), working_.size()};
  }

  [[nodiscard]] Time next_event() const { return window_ ? window_->next_event() : never; }

 private:
  /// The size of a node's change as records.
  struct Listing {
    std::uint64_t bytes = 0;
    std::uint64_t new_bytes = 0;  ///< if none that leave had to be sent
  };

  Message write(std::size_t slot);
  Listing list_records(std::size_t slot);
  [[nodiscard]] bool keeps_older_records(std::size_t slot) const;
  [[nodiscard]] bool sum_is_better(std::size_t slot, Listing listing, std::uint64_t sum_bytes);
  [[nodiscard]] std::uint64_t first_record_bytes(std::size_t slot, const std::vector<Decimal>& readings);
  void sum_records(std::size_t slot);
  [[nodiscard]] bool sum_may_be_shorter(std::uint64_t listed);

  const Feed& feed_;
  Selection selection_;
  std::optional<RecordWindow> window_;
  ForwardMemory memory_;
  std::shared_ptr<const Records> selected_;
  Records none_;
  Movement movement_;
  Tallier tallier_;

  std::vector<Message> messages_;
  std::shared_ptr<Tally> total_;
  std::size_t slots_in_total_ = 0;
  Tally change_;                  // of one node
  std::vector<Decimal> last_;     // [node][field], as last listed
  std::vector<Decimal> latest_;   // the same, had every record been listed
  std::vector<Decimal> working_;  // one node's row, while its message is written
  std::vector<Decimal> scratch_;
  std::uint64_t last_sum_bytes_ = 0;
  std::uint32_t sums_skipped_ = 0;
};

}  // namespace cbmon::numeric
