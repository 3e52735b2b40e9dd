#include "host/functions/statistic.hpp"

namespace cbmon::numeric {
namespace {

// A product of two readings is summed exactly, where any other arithmetic is first rounded to a double.
Coordinate sum_of(const Expression& column, Needs& needs) {
  const bool of_readings =
      column.args.size() == 2 && column.args[0].args.empty() && column.args[1].args.empty();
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

}  // namespace

std::unique_ptr<Statistic> make_mean(Arguments args, Needs& needs) {
  return std::make_unique<Mean>(args, needs);
}

}  // namespace cbmon::numeric
