#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cbmon {

/// The left side of a rule that is not a keyword pair, with its names resolved against the Schema.
///
/// Inside the arguments of a statistic (`mean`, `variance`, ...) an expression is about one record;
/// outside, it is about the pooled window. `share("a")` is `mean` of `contains`.
struct Expression {
  enum class Op : std::uint8_t {
    number,    ///< `number`
    field,     ///< Schema::numbers[index]
    contains,  ///< 1 if the record contains Schema::keywords[index], otherwise 0
    list,      ///< `[args...]`
    terms,     ///< `keywords`, counted over the records that pass Schema::tests[index]
    negate,
    add,
    subtract,
    multiply,
    divide,
    power,
    sqrt,
    exp,
    log,
    sin,
    cos,
    abs,
    min,          ///< of two or more
    max,          ///< of two or more
    interpolate,  ///< (value, list of ascending numbers, list of numbers)
    statistic,    ///< the function `name` of the pooled records, such as "mean" or "cosine"
  };

  Op op = Op::number;
  double number = 0;
  std::uint32_t index = 0;
  std::string name;
  std::vector<std::uint32_t> keywords;
  std::vector<Expression> args;

  friend bool operator==(const Expression&, const Expression&) = default;
};

}  // namespace cbmon
