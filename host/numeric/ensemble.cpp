#include "host/numeric/ensemble.hpp"

#include <algorithm>

namespace cbmon::numeric {
namespace {

std::vector<const Needs*> needs_of(std::span<const NumericRule> rules) {
  std::vector<const Needs*> needs;
  for (const NumericRule& rule : rules) needs.push_back(&rule.function.needs());
  return needs;
}

}  // namespace

Ensemble::Ensemble(std::span<const NumericRule> rules) : rules_(rules), layout_(needs_of(rules)) {
  for (const auto& [vectors, presence] : layout_.terms()) {
    const std::uint32_t first = counters();
    index_terms(vectors.x, first, presence);
    index_terms(vectors.y, first + 1, presence);
    pair_ends_.push_back(first + 2 * static_cast<std::uint32_t>(vectors.x.keywords.size()));
  }
}

void Ensemble::index_terms(const Expression& vector, std::uint32_t first_counter, std::uint32_t presence) {
  for (std::uint32_t position = 0; position < vector.keywords.size(); ++position) {
    const std::uint32_t keyword = vector.keywords[position];
    uses_.resize(std::max<std::size_t>(uses_.size(), keyword + 1));
    uses_[keyword].push_back({first_counter + 2 * position, vector.index, presence});
  }
}

}  // namespace cbmon::numeric
