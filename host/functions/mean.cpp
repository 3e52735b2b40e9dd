#include "host/functions/statistic.hpp"

namespace cbmon::numeric {
namespace {

bool is_of_two_readings(const Expression& column) {
  return column.args.size() == 2 && column.args[0].args.empty() && column.args[1].args.empty();
}

// A product of two readings is summed exactly, where most other arithmetic is first rounded to a double.
Coordinate sum_of(const Expression& column, Needs& needs) {
  const bool of_readings = is_of_two_readings(column);
  if (of_readings && column.op == Expression::Op::multiply) return needs.sum(column.args[0], column.args[1]);
  if (of_readings && column.op == Expression::Op::power && column.args[1].op == Expression::Op::number &&
      column.args[1].number == 2) {
    return needs.sum(column.args[0], column.args[0]);
  }
  return needs.sum(column);
}

class Mean final : public StatisticOf<Mean> {
 public:
  Mean(Arguments args, Needs& needs) : sum_(sum_of(args[0], needs)) {}

  template <class T>
  [[nodiscard]] T compute(std::span<const T> sums) const {
    return sums[sum_] / sums[count_coordinate];
  }

  void keep(Bound bound, Reference /*reference*/, Zone& zone) const override {
    zone.require(bound.sign() * (Form::of(sum_) - bound.level * Form::of(count_coordinate)));
  }

  [[nodiscard]] std::optional<Coordinate> mean_of() const override { return sum_; }

 private:
  Coordinate sum_;
};

/// The mean of x + y or x - y, from the exact sums of each: in doubles, 20.3 - 20.2 is more than 0.1.
class MeanOfTwo final : public StatisticOf<MeanOfTwo> {
 public:
  MeanOfTwo(const Expression& column, Needs& needs)
      : first_(needs.sum(column.args[0])),
        second_(needs.sum(column.args[1])),
        adds_(column.op == Expression::Op::add) {}

  template <class T>
  [[nodiscard]] T compute(std::span<const T> sums) const {
    return (adds_ ? sums[first_] + sums[second_] : sums[first_] - sums[second_]) / sums[count_coordinate];
  }

  void keep(Bound bound, Reference /*reference*/, Zone& zone) const override {
    const Form sum = Form::of(first_) + (adds_ ? 1.0 : -1.0) * Form::of(second_);
    zone.require(bound.sign() * (sum - bound.level * Form::of(count_coordinate)));
  }

 private:
  Coordinate first_;
  Coordinate second_;
  bool adds_;
};

}  // namespace

std::unique_ptr<Statistic> make_mean(Arguments args, Needs& needs) {
  const bool is_sum = args[0].op == Expression::Op::add || args[0].op == Expression::Op::subtract;
  if (is_sum && is_of_two_readings(args[0])) return std::make_unique<MeanOfTwo>(args[0], needs);
  return std::make_unique<Mean>(args, needs);
}

}  // namespace cbmon::numeric
