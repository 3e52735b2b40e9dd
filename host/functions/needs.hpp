#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "host/rules/expression.hpp"
#include "kernels/numeric/gram.hpp"

namespace cbmon::numeric {

/// A position in the vector of sums that a function is computed from.
using Coordinate = std::uint32_t;

/// Always 1 in the pooled sums. It lets a zone compare a count with a constant and still be a cone.
inline constexpr Coordinate one_coordinate = 0;
/// The number of records that count for the rule.
inline constexpr Coordinate count_coordinate = 1;

/// A number worked out from each record.
struct Column {
  Expression formula;
  bool failures = false;  ///< instead, 1 where the formula has no finite value; the plain column is 0 there

  /// Whether it is 1 in the records that have a keyword. Such a column is only ever summed by itself.
  [[nodiscard]] bool of_keyword() const {
    return formula.op == Expression::Op::contains || formula.op == Expression::Op::terms;
  }
  friend bool operator==(const Column&, const Column&) = default;
};

/// Two `terms` vectors x and y of the same length.
struct TermPair {
  Expression x;
  Expression y;

  friend bool operator==(const TermPair&, const TermPair&) = default;
};

/// What one function needs summed over the records. Asking twice for a thing gives the same coordinate.
class Needs {
 public:
  /// The sum of the product of two columns.
  struct Product {
    Coordinate coordinate = 0;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
  };
  struct Gram {
    Coordinate first = 0;
    TermPair vectors;
  };

  Needs();

  /// The sum of `a`, an expression about one record.
  Coordinate sum(const Expression& a);
  /// The sum of `a` times `b`.
  Coordinate sum(const Expression& a, const Expression& b);
  /// The first of the `gram_size` coordinates of `vectors`.
  Coordinate gram(const TermPair& vectors);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// A record counts if it has a number in each of these fields. Ascending.
  [[nodiscard]] const std::vector<std::uint32_t>& fields() const { return fields_; }
  /// Column 0 is the constant 1.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Product>& products() const { return products_; }
  [[nodiscard]] const std::vector<Gram>& grams() const { return grams_; }
  /// The counts of records at which a column has no value. The function has none unless all are 0.
  [[nodiscard]] const std::vector<Coordinate>& failures() const { return failures_; }

 private:
  std::uint32_t column(const Expression& formula);
  Coordinate product(std::uint32_t a, std::uint32_t b);
  void note_fields(const Expression& formula);

  Coordinate size_ = count_coordinate;
  std::vector<std::uint32_t> fields_;
  std::vector<Column> columns_;
  std::vector<Product> products_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Coordinate> known_products_;
  std::vector<Gram> grams_;
  std::vector<Coordinate> failures_;
};

}  // namespace cbmon::numeric
