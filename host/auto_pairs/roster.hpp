#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/auto_pairs/messages.hpp"

namespace cbmon::auto_pairs {

/// Which nodes withhold, and which ones should, judging by recent traffic.
///
/// Where a node's counts are tiny, single joint records often make them look correlated. Each such *alarm*
/// would cost a round, unless a few nodes go on forwarding: their keyword counts give every condition
/// slack. They may cost half a header for each withholding node and alarm.
class Roster {
 public:
  explicit Roster(const Terms& terms) : terms_(terms) {}

  void set_nodes(std::uint32_t nodes) { forwarded_.resize(nodes); }

  /// Ascending.
  [[nodiscard]] const std::vector<std::uint32_t>& withholding() const { return withholding_; }
  [[nodiscard]] bool withholds(std::uint32_t node) const;
  void add(std::uint32_t node);
  void remove(std::uint32_t node);

  void note_reports(const Reports& reports);
  /// `busy` is for a tick with a poll or an alert.
  void note_tick(bool alarmed, bool busy);
  /// Takes what a round of orders and replies costs each withholding node.
  void note_round(std::uint64_t bytes) { overhead_ += static_cast<double>(bytes); }

  /// Whether enough has been sent since the last review for one of so many listed conditions to be worth
  /// its time. If so, older traffic counts for less from now on.
  bool begin_review(std::size_t listed);

  /// What the pool should keep for polls, before it pays for anything else.
  [[nodiscard]] Credit reserve() const;

  /// The forwarding nodes that had better withhold, the costliest first.
  [[nodiscard]] std::vector<std::uint32_t> candidates() const;
  /// Whether a withholding node had better forward.
  [[nodiscard]] bool needs_forwarder() const;

 private:
  /// What the forwarding nodes may cost, with so many withholding.
  [[nodiscard]] double budget(std::size_t withholding) const;

  const Terms& terms_;
  std::vector<std::uint32_t> withholding_;
  std::size_t messages_ = 0;  ///< since the last review
  std::size_t entries_ = 0;   ///< in those

  // Sums over the recent past.
  std::vector<double> forwarded_;  ///< bytes, of each forwarding node
  double all_forwarded_ = 0;
  double overhead_ = 0;  ///< bytes of rounds and headers, of one withholding node
  double ticks_ = 0;
  double alarms_ = 0;
  double busy_ticks_ = 0;

  std::optional<double> typical_rate_;  ///< bytes a tick, of the last node that stopped forwarding
};

}  // namespace cbmon::auto_pairs
