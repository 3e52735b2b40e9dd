#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "host/arithmetic/sums.hpp"
#include "host/core/records.hpp"
#include "host/functions/layout.hpp"

namespace cbmon::numeric {

/// A layout's columns over some records, as planes of digits that are ready to be summed.
class DigitBatch {
 public:
  /// `layout` must outlive the batch.
  explicit DigitBatch(const Layout& layout);

  /// Replaces the contents with the records `chosen` of `records`, in that order.
  void load(const Records& records, std::span<const std::uint32_t> chosen);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// The limbs that the moments reach.
  [[nodiscard]] Places limbs() const { return limbs_; }
  [[nodiscard]] bool present(std::size_t presence, std::size_t record) const {
    return present_[presence * size_ + record] != 0;
  }

  /// Adds `sign` times the moments of the records [first, last) to their slots of `sums`.
  void add_to(Sums& sums, std::size_t first, std::size_t last, int sign = 1) const;

  // The arrays of a DigitsView, whose stride is size().
  [[nodiscard]] std::span<const std::int64_t> digits() const { return {digits_.data(), planes_ * size_}; }
  [[nodiscard]] std::span<const std::int8_t> present() const { return present_; }
  [[nodiscard]] std::span<const ColumnDigits> columns() const { return columns_; }

 private:
  void mark_present(const Records& records, std::span<const std::uint32_t> chosen);
  void read_column(const Column& column, const Records& records, std::span<const std::uint32_t> chosen);
  [[nodiscard]] ColumnDigits split_column();
  [[nodiscard]] ColumnDigits split_long_column();
  [[nodiscard]] std::int64_t* next_planes(int count);

  const Layout* layout_;
  std::map<std::uint32_t, std::vector<std::size_t>> presences_of_field_;
  std::size_t size_ = 0;
  std::uint32_t planes_ = 0;
  Places limbs_;
  std::vector<std::int64_t> digits_;
  std::vector<std::int8_t> present_;
  std::vector<ColumnDigits> columns_;
  std::vector<double> values_;          // of one column
  std::vector<std::int8_t> has_field_;  // of one field
};

}  // namespace cbmon::numeric
