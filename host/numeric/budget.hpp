#pragma once

#include <algorithm>
#include <cstdint>

#include "host/wire/traffic.hpp"

namespace cbmon::numeric {

/// What `auto` may spend on one feed: 5% more than `forward` and one set-up message a node. It counts only
/// what the coordinator has been told.
class Budget {
 public:
  static constexpr double leeway = 0.05;

  /// The feed has this part of the run's rules, and gets that part of what they have in common. Only where it
  /// has all of them does a withheld section spare a header.
  explicit Budget(double part) : part_(part), own_header_(part == 1 ? header_bytes : 0) {}

  /// What a message with a section of `bytes` to or from each of `nodes` costs.
  [[nodiscard]] static double price(std::uint64_t bytes, std::uint32_t nodes) {
    return static_cast<double>((header_bytes + section_tag_bytes + bytes) * nodes);
  }

  /// What withholding a section spares besides its own bytes.
  [[nodiscard]] std::uint64_t spared_overhead() const { return section_tag_bytes + own_header_; }
  /// What was saved so far, compared with `forward`.
  [[nodiscard]] double savings() const { return savings_; }

  /// Whether it can pay for a charter of `bytes` to each of `nodes`, and for the way back: a call to resume
  /// forwarding, and what a catch-up may cost beyond the messages that it stands for, which may be none.
  [[nodiscard]] bool affords(std::uint64_t bytes, std::uint32_t nodes) const {
    const std::uint32_t beyond =
        std::max(longest_gap + header_bytes - own_header_, header_bytes + section_tag_bytes);
    return allowance_ + savings_ >= price(bytes, nodes) + price(beyond, nodes);
  }

  void add_nodes(std::uint32_t count) { allowance_ += part_ * set_up_bytes * count; }

  /// Books messages of `forward`, sent as they are.
  void forwarded(std::uint64_t messages, std::uint64_t bytes) {
    const double overhead = section_tag_bytes + part_ * header_bytes;
    allowance_ += leeway * (static_cast<double>(bytes) + static_cast<double>(messages) * overhead);
  }

  /// Books an order to each of `nodes`.
  void ordered(std::uint64_t bytes, std::uint32_t nodes) { savings_ -= price(bytes, nodes); }

  /// Books a catch-up of `bytes` for messages that were `worth` so much, and returns what it saved. `on_time`
  /// says that `forward` has a message in the same round.
  double caught_up(std::uint64_t bytes, std::uint64_t worth, bool on_time) {
    const std::uint64_t cost = bytes + section_tag_bytes + (on_time ? own_header_ : header_bytes);
    const double gain = static_cast<double>(worth) - static_cast<double>(cost);
    allowance_ += leeway * static_cast<double>(worth);
    savings_ += gain;
    return gain;
  }

 private:
  static constexpr double set_up_bytes = 64;
  static constexpr std::uint32_t longest_gap = 4;  // the bytes that date a message

  double part_;
  std::uint32_t own_header_;
  double allowance_ = 0;
  double savings_ = 0;
};

}  // namespace cbmon::numeric
