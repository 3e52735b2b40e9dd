#pragma once

#include <cstdint>

#include "host/numeric/tariff.hpp"

namespace cbmon::numeric {

/// What `auto` may spend on one feed: 5% more than `forward` and one set-up message a node. It counts only
/// what the coordinator has been told.
class Budget {
 public:
  static constexpr double leeway = 0.05;

  explicit Budget(const Tariff& tariff) : tariff_(tariff) {}

  /// What was saved so far, compared with `forward`.
  [[nodiscard]] double savings() const { return savings_; }

  /// Whether it can pay for a charter of `bytes` to each of `nodes`, and for the way back: a call to resume
  /// forwarding, and what a catch-up may cost beyond the messages that it stands for, which may be none.
  [[nodiscard]] bool affords(std::uint64_t bytes, std::uint32_t nodes) const {
    const std::uint32_t peers = tariff_.peers(nodes);
    const bool spares_headers = tariff_.part() == 1 && peers == nodes;
    const double beyond = header_bytes + (spares_headers ? section_tag_bytes : longest_dates);
    return allowance_ + savings_ >= Tariff::price(bytes, peers) + Tariff::price(0, peers) + beyond * nodes;
  }

  void add_nodes(std::uint32_t count) { allowance_ += tariff_.part() * set_up_bytes * count; }

  /// Books the messages of `forward` that were sent as they are.
  void forwarded(const Tidings& tidings) {
    allowance_ += leeway * (static_cast<double>(tidings.bytes + tidings.messages * section_tag_bytes) +
                            tariff_.part() * static_cast<double>(tidings.headers * header_bytes));
  }

  /// Books a message with a section of `bytes` to or from each of `peers`.
  void spent(std::uint64_t bytes, std::uint32_t peers) { savings_ -= Tariff::price(bytes, peers); }

  void caught_up(const CatchUp& catch_up, bool called) {
    allowance_ += leeway * static_cast<double>(catch_up.worth);
    savings_ += tariff_.gain(catch_up, called);
  }

 private:
  static constexpr double set_up_bytes = 64;
  static constexpr std::uint32_t longest_dates = 5;  // the bytes that date a single message

  Tariff tariff_;
  double allowance_ = 0;
  double savings_ = 0;
};

}  // namespace cbmon::numeric
