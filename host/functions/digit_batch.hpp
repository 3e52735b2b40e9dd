#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "host/arithmetic/sums.hpp"
#include "host/core/records.hpp"
#include "host/functions/layout.hpp"

namespace cbmon::numeric {

/// A layout's columns over some records, as planes of digits that are ready to be summed. Keywords are rare,
/// so their columns have no planes: it lists where they occur.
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
  /// Only those of keyword columns, which summing the planes leaves out.
  void add_keywords_to(Sums& sums, std::size_t first, std::size_t last, int sign) const;
  [[nodiscard]] bool has_keywords() const { return !keyword_moments_.empty(); }

  // The arrays of a DigitsView, whose stride is size().
  [[nodiscard]] std::span<const std::int64_t> digits() const { return {digits_.data(), planes_ * size_}; }
  [[nodiscard]] std::span<const std::int8_t> present() const { return present_; }
  [[nodiscard]] std::span<const ColumnDigits> columns() const { return columns_; }

 private:
  struct KeywordMoment {
    std::uint32_t keyword = 0;
    std::optional<std::uint32_t> test;
    std::uint32_t slot = 0;
  };

  void find_keywords(const Records& records, std::span<const std::uint32_t> chosen);
  void mark_present(const Records& records, std::span<const std::uint32_t> chosen);
  void read_column(const Column& column, const Records& records, std::span<const std::uint32_t> chosen);
  [[nodiscard]] ColumnDigits split_column();
  [[nodiscard]] ColumnDigits split_long_column();
  [[nodiscard]] std::int64_t* next_planes(int count);

  const Layout* layout_;
  std::map<std::uint32_t, std::vector<std::size_t>> presences_of_field_;
  std::vector<KeywordMoment> keyword_moments_;  // by keyword
  std::vector<std::uint32_t> plane_moments_;    // the slots of the others
  std::size_t size_ = 0;
  std::uint32_t planes_ = 0;
  Places limbs_;
  std::vector<std::int64_t> digits_;
  std::vector<std::int8_t> present_;
  std::vector<ColumnDigits> columns_;
  std::vector<std::uint32_t> hits_;     // the slots of the keyword moments that each record raises
  std::vector<std::size_t> hit_start_;  // by record
  std::vector<double> values_;          // of one column
  std::vector<std::int8_t> has_field_;  // of one field
};

}  // namespace cbmon::numeric
