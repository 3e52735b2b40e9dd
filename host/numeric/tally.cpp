#include "host/numeric/tally.hpp"

#include <algorithm>

namespace cbmon::numeric {

Tally& Tally::operator+=(const Tally& other) {
  if (moments.size() == 0) moments = Sums(other.moments.size());
  moments += other.moments;
  if (other.counts.empty()) return *this;

  std::vector<Count> both(counts.size() + other.counts.size());
  std::ranges::merge(counts, other.counts, both.begin(), {}, &Count::counter, &Count::counter);
  counts.clear();
  for (const Count count : both) {
    if (counts.empty() || counts.back().counter != count.counter) {
      counts.push_back(count);
    } else if ((counts.back().change += count.change) == 0) {
      counts.pop_back();
    }
  }
  return *this;
}

}  // namespace cbmon::numeric
