#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/functions/needs.hpp"
#include "kernels/numeric/exact_sum.hpp"

namespace cbmon::numeric {

/// The sums that some functions need, each kept once however many need it.
///
/// A vector of sums has a slot for each moment, then `gram_size` for each pair of `terms` vectors, and last
/// one for `one_coordinate`.
class Layout {
 public:
  struct Terms {
    TermPair vectors;
    std::uint32_t presence = 0;

    friend bool operator==(const Terms&, const Terms&) = default;
  };

  explicit Layout(std::span<const Needs* const> functions);

  [[nodiscard]] std::size_t size() const { return one_slot() + 1; }
  /// The slot behind each coordinate of a function.
  [[nodiscard]] std::span<const std::uint32_t> slots(std::size_t function) const { return slots_[function]; }
  [[nodiscard]] std::size_t gram_slot(std::size_t pair) const { return moments_.size() + gram_size * pair; }
  [[nodiscard]] std::size_t one_slot() const { return gram_slot(terms_.size()); }

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// Sets of fields. A record is present in a set if it has a number in each.
  [[nodiscard]] const std::vector<std::vector<std::uint32_t>>& presences() const { return presences_; }
  [[nodiscard]] const std::vector<Moment>& moments() const { return moments_; }
  [[nodiscard]] const std::vector<Terms>& terms() const { return terms_; }

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::uint32_t>> presences_;
  std::vector<Moment> moments_;
  std::vector<Terms> terms_;
  std::vector<std::vector<std::uint32_t>> slots_;
};

}  // namespace cbmon::numeric
