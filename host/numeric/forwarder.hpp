#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/arithmetic/decimal.hpp"
#include "host/numeric/feed.hpp"
#include "host/numeric/messages.hpp"
#include "host/numeric/tallier.hpp"
#include "host/protocol/forward_memory.hpp"
#include "host/wire/sections.hpp"

namespace cbmon::numeric {

/// The nodes' half of `forward` for one feed. A node that changed sends its new records or their summed
/// change, whichever is shorter. With a window in records the sum is the net change.
class Forwarder {
 public:
  /// What it makes of the messages besides their sizes.
  enum class Product : std::uint8_t { nothing, total, text };

  struct Message {
    std::uint64_t bytes = 0;
    Format format = Format::list;
    bool only_new_records = false;  ///< neither a sum nor any record that leaves
  };

  /// `feed` must outlive the forwarder.
  Forwarder(const Feed& feed, std::optional<Time> max_age, Product product);

  /// Writes the tick's messages. With Product::total, returns their sum if there are any; else null.
  std::shared_ptr<const Tally> advance(const Tick& tick);

  /// The records that the feed sees of the last tick.
  [[nodiscard]] const std::shared_ptr<const Records>& selected() const { return selected_; }
  /// What the messages are about: with windows in time, only the new records.
  [[nodiscard]] const Movement& movement() const { return movement_; }
  /// Loaded with that movement.
  [[nodiscard]] Tallier& tallier() { return tallier_; }
  /// One for each slot of the movement.
  [[nodiscard]] const std::vector<Message>& messages() const { return messages_; }
  [[nodiscard]] bool makes_text() const { return product_ == Product::text; }
  /// A message's bytes, or none if it makes no text.
  [[nodiscard]] ByteSpan text(std::size_t slot) const {
    return makes_text() ? ByteSpan(texts_[slot].bytes) : ByteSpan();
  }
  void send(Outbox& out, std::size_t slot) const {
    out.for_node(messages_[slot].format, movement_.nodes()[slot]).put_raw(text(slot));
  }
  /// With a window in records.
  [[nodiscard]] ForwardMemory::Held held(std::uint32_t node) const { return memory_.held(node); }
  /// The readings from which a node's next differences will be taken.
  [[nodiscard]] std::span<const Decimal> last_readings(std::uint32_t node) const {
    return {last_.data() + node * working_.size(), working_.size()};
  }

  [[nodiscard]] Time next_event() const { return window_ ? window_->next_event() : never; }

 private:
  /// A node's change as records.
  struct Listing {
    Format format = Format::list;
    std::uint64_t bytes = 0;
    std::uint64_t new_bytes = 0;  ///< if none that leave had to be sent
  };

  struct LastSum {
    std::uint32_t bytes = 0;
    std::uint32_t skipped_since = 0;
  };

  Message write(std::size_t slot);
  void write_text(std::size_t slot, Format format);
  template <class Out>
  Listing list_records(Out& out, std::size_t slot);
  [[nodiscard]] Leaving leaving(std::size_t slot) const;
  [[nodiscard]] bool keeps_older_records(std::size_t slot) const;
  [[nodiscard]] bool sum_is_better(std::size_t slot, Listing listing, std::uint64_t sum_bytes);
  [[nodiscard]] std::uint64_t first_record_bytes(std::size_t slot, const std::vector<Decimal>& readings);
  void sum_records(std::size_t slot);
  [[nodiscard]] bool sum_may_be_shorter(LastSum& last, std::uint64_t listed) const;

  const Feed& feed_;
  bool ages_;
  Product product_;
  Selection selection_;
  std::optional<RecordWindow> window_;
  ForwardMemory memory_;
  std::shared_ptr<const Records> selected_;
  Records none_;
  Movement movement_;
  Tallier tallier_;

  std::vector<Message> messages_;
  std::vector<ByteWriter> texts_;
  std::shared_ptr<Tally> total_;
  std::size_t slots_in_total_ = 0;
  Tally change_;                  // of one node
  std::vector<Decimal> last_;     // [node][field], as last listed
  std::vector<Decimal> latest_;   // the same, had every record been listed
  std::vector<Decimal> working_;  // one node's row, while its message is written
  std::vector<Decimal> scratch_;
  std::vector<LastSum> last_sums_;  // of each node
};

}  // namespace cbmon::numeric
