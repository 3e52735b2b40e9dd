#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/numeric/forwarder.hpp"

namespace cbmon::numeric {

/// The messages of `forward` that one silent node has withheld.
///
/// A catch-up leaves the coordinator just where those messages would have. It is either all of them in one,
/// or only what still matters: the records and panes that are in the window, and the node's drift where the
/// coordinator cannot work out the rest.
class Backlog {
 public:
  /// What is the same for all nodes of a feed.
  struct Rules {
    const Inputs* inputs = nullptr;
    Extent window;  ///< the longest
    std::int64_t tick_length = 1;
    bool ages = false;           ///< whether `max_age` applies
    std::uint64_t overhead = 0;  ///< what withholding a message spares besides its own bytes
  };

  struct CatchUp {
    std::uint64_t bytes = 0;
    std::uint64_t worth = 0;  ///< at most what the messages would have cost; the coordinator can tell it
  };

  /// Starts afresh, when the coordinator has all messages and so knows `last_readings`.
  void restart(std::span<const Decimal> last_readings);
  /// Takes the message of one slot of the forwarder's last tick.
  void withhold(const Rules& rules, std::int64_t at, const Forwarder& forwarder, std::size_t slot);

  [[nodiscard]] bool empty() const { return messages_ == 0; }
  /// Whether the newest is of this tick.
  [[nodiscard]] bool ends_at(std::int64_t at) const { return messages_ != 0 && newest_ == at; }

  /// Whether dating the messages costs more than withholding them spares, plus `leeway` of their worth. That
  /// can be so where other feeds pay the headers and the messages are many ticks apart.
  [[nodiscard]] bool outgrows(const Rules& rules, double leeway) const {
    const std::uint64_t spared = messages_ * rules.overhead;
    return gap_bytes_ > spared &&
           static_cast<double>(gap_bytes_ - spared) > leeway * static_cast<double>(bytes_ + spared);
  }

  /// The shorter catch-up. `last_readings` are the forwarder's.
  [[nodiscard]] CatchUp catch_up(const Rules& rules, std::int64_t at, std::span<const Decimal> last_readings,
                                 std::uint64_t drift_bytes);

 private:
  struct Pane {
    std::int64_t at = 0;
    std::uint64_t sum_bytes = 0;
    std::size_t records = 0;  ///< 0 if it is a sum
  };

  [[nodiscard]] std::size_t kept() const { return records_.size() - first_record_; }
  void drop_records(std::size_t count);
  void drop_expired_panes(const Rules& rules, std::int64_t at);
  [[nodiscard]] std::uint64_t record_bytes(const Inputs& inputs,
                                           std::span<const Decimal> last_readings) const;

  std::vector<Decimal> told_readings_;
  std::uint64_t messages_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t gap_bytes_ = 0;  // of the ticks between the messages
  std::int64_t newest_ = 0;
  bool only_new_records_ = true;

  Records records_;  // those that the coordinator must hold one by one, from `first_record_` on
  std::size_t first_record_ = 0;
  std::vector<Pane> panes_;  // with windows in time, from `first_pane_` on
  std::size_t first_pane_ = 0;
};

}  // namespace cbmon::numeric
