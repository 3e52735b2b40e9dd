#include "host/numeric/tally.hpp"

namespace cbmon::numeric {

void Tally::add(const Tally& other, int sign) {
  if (moments.size() == 0) moments = Sums(other.moments.size());
  if (sign < 0) {
    moments -= other.moments;
  } else {
    moments += other.moments;
  }
  if (other.counts.empty()) return;

  std::vector<Count> both;
  both.reserve(counts.size() + other.counts.size());
  auto own = counts.begin();
  for (const auto [counter, change] : other.counts) {
    for (; own != counts.end() && own->counter <= counter; ++own) both.push_back(*own);
    both.push_back({counter, sign * change});
  }
  both.insert(both.end(), own, counts.end());
  counts.clear();
  for (const Count count : both) {
    if (counts.empty() || counts.back().counter != count.counter) {
      counts.push_back(count);
    } else if ((counts.back().change += count.change) == 0) {
      counts.pop_back();
    }
  }
}

}  // namespace cbmon::numeric
