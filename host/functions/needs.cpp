#include "host/functions/needs.hpp"

#include <algorithm>

namespace cbmon::numeric {

Needs::Needs() {
  Expression one;
  one.number = 1;
  columns_.push_back({one});
  product(0, 0);
}

Coordinate Needs::sum(const Expression& a) { return product(0, column(a)); }

Coordinate Needs::sum(const Expression& a, const Expression& b) {
  const std::uint32_t first = column(a);
  return product(first, column(b));
}

Coordinate Needs::gram(const TermPair& vectors) {
  const auto found = std::ranges::find(grams_, vectors, &Gram::vectors);
  if (found != grams_.end()) return found->first;
  grams_.push_back({size_, vectors});
  size_ += gram_size;
  return grams_.back().first;
}

std::uint32_t Needs::column(const Expression& formula) {
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(columns_, Column{formula}) - columns_.begin());
  if (index < columns_.size()) return index;
  columns_.push_back({formula});
  note_fields(formula);
  if (!formula.args.empty()) {
    columns_.push_back({formula, true});
    failures_.push_back(product(0, index + 1));
  }
  return index;
}

Coordinate Needs::product(std::uint32_t a, std::uint32_t b) {
  const auto [entry, is_new] = known_products_.try_emplace(std::minmax(a, b), size_);
  if (is_new) products_.push_back({size_++, a, b});
  return entry->second;
}

void Needs::note_fields(const Expression& formula) {
  if (formula.op == Expression::Op::field) {
    const auto place = std::ranges::lower_bound(fields_, formula.index);
    if (place == fields_.end() || *place != formula.index) fields_.insert(place, formula.index);
  }
  for (const Expression& arg : formula.args) note_fields(arg);
}

}  // namespace cbmon::numeric
