#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "host/functions/statistic.hpp"

namespace cbmon::numeric {

/// The sums of some columns and of their products, from which their covariances follow.
class Scatter {
 public:
  Scatter(Arguments columns, Needs& needs);

  [[nodiscard]] std::size_t size() const { return sums_.size(); }

  /// n^2 times the covariance of columns i and j.
  template <class T>
  [[nodiscard]] T spread(std::span<const T> sums, std::size_t i, std::size_t j) const {
    return sums[count_coordinate] * sums[product(i, j)] - sums[sums_[i]] * sums[sums_[j]];
  }

  // With m the means at the reference, these are linear in the sums, and n times the covariance of columns i
  // and j is centred(i, j) - centred(i) centred(j) / n.

  /// The sum of x_i - m_i.
  [[nodiscard]] Form centred(Reference reference, std::size_t i) const;
  /// The sum of (x_i - m_i) (x_j - m_j).
  [[nodiscard]] Form centred(Reference reference, std::size_t i, std::size_t j) const;

 private:
  [[nodiscard]] Coordinate product(std::size_t i, std::size_t j) const {
    return i < j ? product(j, i) : products_[i * (i + 1) / 2 + j];
  }
  [[nodiscard]] double mean(Reference reference, std::size_t i) const {
    return reference[sums_[i]] / reference[count_coordinate];
  }

  std::vector<Coordinate> sums_;
  std::vector<Coordinate> products_;
};

}  // namespace cbmon::numeric
