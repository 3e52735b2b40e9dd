#include "host/functions/vector_pair.hpp"

namespace cbmon::numeric {
namespace {

std::vector<Coordinate> sums_of(const Expression& vector, Needs& needs) {
  std::vector<Coordinate> sums;
  for (const Expression& element : vector.args) sums.push_back(needs.sum(element));
  // Beside a list, a `terms` vector is as short as one, and each keyword gets a column.
  for (const std::uint32_t keyword : vector.keywords) {
    Expression term;
    term.op = Expression::Op::terms;
    term.index = vector.index;
    term.keywords = {keyword};
    sums.push_back(needs.sum(term));
  }
  return sums;
}

}  // namespace

VectorPair::VectorPair(Arguments args, Needs& needs) {
  if (args[0].op == Expression::Op::terms && args[1].op == Expression::Op::terms) {
    gram_ = needs.gram({args[0], args[1]});
  } else {
    x_ = sums_of(args[0], needs);
    y_ = sums_of(args[1], needs);
  }
}

Convex VectorPair::length(Mix mix, const Form& extra) const {
  std::vector<Form> elements{extra};
  if (gram_) {
    return root(elements, mix.x * mix.x * gram(gram_xx) + 2 * mix.x * mix.y * gram(gram_xy) +
                              mix.y * mix.y * gram(gram_yy));
  }
  for (std::size_t i = 0; i < x_.size(); ++i) elements.push_back(element(mix, i));
  return root(elements);
}

Form VectorPair::along(Reference reference, Mix fixed, Mix mix) const {
  if (gram_) {
    return fixed.x * (mix.x * gram(gram_x0x) + mix.y * gram(gram_x0y)) +
           fixed.y * (mix.x * gram(gram_y0x) + mix.y * gram(gram_y0y));
  }
  Form total;
  for (std::size_t i = 0; i < x_.size(); ++i) {
    const Form part = element(mix, i);
    total = std::move(total) + fixed.x * reference[x_[i]] * part + fixed.y * reference[y_[i]] * part;
  }
  return total;
}

double VectorPair::square_bound(Reference reference, Mix fixed) const {
  const Products<double> at = products(reference);
  const double squares = fixed.x * fixed.x * at.xx + fixed.y * fixed.y * at.yy;
  return squares * (1 + zone_margin) + 2 * fixed.x * fixed.y * at.xy;
}

Geometry VectorPair::geometry(Reference reference, Reference point, Bound bound) const {
  const auto mixed = [&](GramEntry entry, const std::vector<Coordinate>& fixed,
                         const std::vector<Coordinate>& moving) {
    double sum = gram_ ? point[*gram_ + entry] : 0;
    for (std::size_t i = 0; i < fixed.size(); ++i) sum += reference[fixed[i]] * point[moving[i]];
    return sum;
  };
  const double x0x = mixed(gram_x0x, x_, x_);
  const double x0y = mixed(gram_x0y, x_, y_);
  const double y0x = mixed(gram_y0x, y_, x_);
  const double y0y = mixed(gram_y0y, y_, y_);
  const Products<double> now = products(point);
  const Products<double> then = products(reference);
  Geometry geometry{{{{now.xx, now.xy, x0x, y0x},
                      {now.xy, now.yy, x0y, y0y},
                      {x0x, x0y, then.xx, then.xy},
                      {y0x, y0y, then.xy, then.yy}}}};
  const auto count = [&](std::size_t vector) { return (vector < 2 ? point : reference)[count_coordinate]; };
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; j < 4; ++j) geometry.products[i][j] /= count(i) * count(j);
  }
  return bound.side == Bound::Side::below ? geometry : geometry.flipped();
}

Form VectorPair::element(Mix mix, std::size_t i) const {
  return mix.x * Form::of(x_[i]) + mix.y * Form::of(y_[i]);
}

}  // namespace cbmon::numeric
