#include "host/functions/scatter.hpp"

namespace cbmon::numeric {

Scatter::Scatter(Arguments columns, Needs& needs) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    sums_.push_back(needs.sum(columns[i]));
    for (std::size_t j = 0; j <= i; ++j) products_.push_back(needs.sum(columns[i], columns[j]));
  }
}

Form Scatter::centred(Reference reference, std::size_t i) const {
  return Form::of(sums_[i]) - mean(reference, i) * Form::of(count_coordinate);
}

Form Scatter::centred(Reference reference, std::size_t i, std::size_t j) const {
  return Form::of(product(i, j)) - mean(reference, i) * Form::of(sums_[j]) -
         mean(reference, j) * centred(reference, i);
}

}  // namespace cbmon::numeric
