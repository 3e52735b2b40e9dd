#include "host/functions/layout.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace cbmon::numeric {
namespace {

template <class T>
std::uint32_t index_in(std::vector<T>& list, const T& item) {
  const auto index = static_cast<std::uint32_t>(std::ranges::find(list, item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return index;
}

}  // namespace

Layout::Layout(std::span<const Needs* const> functions) {
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> known;
  for (const Needs* needs : functions) {
    const std::uint32_t presence = index_in(presences_, needs->fields());
    std::vector<std::uint32_t> columns;
    for (const Column& column : needs->columns()) columns.push_back(index_in(columns_, column));
    std::vector<std::uint32_t>& slots = slots_.emplace_back(needs->size());
    for (const Needs::Product& product : needs->products()) {
      const auto [a, b] = std::minmax(columns[product.a], columns[product.b]);
      const auto [entry, is_new] = known.try_emplace({a, b, presence}, moments_.size());
      if (is_new) moments_.push_back({a, b, presence});
      slots[product.coordinate] = entry->second;
    }
  }
  for (std::size_t function = 0; function < functions.size(); ++function) {
    const std::uint32_t presence = index_in(presences_, functions[function]->fields());
    for (const Needs::Gram& gram : functions[function]->grams()) {
      const auto first = static_cast<std::uint32_t>(gram_slot(index_in(terms_, {gram.vectors, presence})));
      for (std::uint32_t i = 0; i < gram_size; ++i) slots_[function][gram.first + i] = first + i;
    }
  }
  for (std::vector<std::uint32_t>& slots : slots_)
    slots[one_coordinate] = static_cast<std::uint32_t>(one_slot());
}

}  // namespace cbmon::numeric
