#pragma once

// Two long vectors of counts x and y matter to a function only through a few inner products. Those are kept
// up to date as the counts change, so that neither an update nor a check depends on the vectors' length.

#include <cstdint>

#include "kernels/numeric/exact_sum.hpp"
#include "kernels/portable.hpp"

namespace cbmon {

/// The inner products, in the order in which they are stored. x0 and y0 are the vectors at the reference.
enum GramEntry : std::uint8_t {
  gram_xx,
  gram_xy,
  gram_yy,
  gram_x0x,
  gram_x0y,
  gram_y0x,
  gram_y0y,
  gram_size
};

/// What x and y hold at one position.
struct TermCounts {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

/// Counters 2 i and 2 i + 1 are x and y at position i. Several pairs of vectors follow each other, and
/// `pair_ends` gives the counter after the last of each.
CBMON_SHARED std::uint32_t pair_of_counter(const std::uint32_t* pair_ends, std::uint32_t counter) {
  std::uint32_t pair = 0;
  while (counter >= pair_ends[pair]) ++pair;
  return pair;
}

/// Updates `gram` for a change of one counter, whose position held `before`.
CBMON_SHARED void change_gram(Limb* gram, std::uint32_t counter, Limb change, TermCounts before,
                              TermCounts reference) {
  const bool of_x = counter % 2 == 0;
  gram[of_x ? gram_xx : gram_yy] += change * (change + 2 * (of_x ? before.x : before.y));
  gram[gram_xy] += change * (of_x ? before.y : before.x);
  gram[of_x ? gram_x0x : gram_x0y] += change * reference.x;
  gram[of_x ? gram_y0x : gram_y0y] += change * reference.y;
}

/// One inner product at the test point, `share` times the reference plus a drift. `at_reference` is that
/// entry at the reference, and `drift` has all entries for the drift.
CBMON_SHARED Rounded gram_at_test_point(std::uint32_t entry, double share, double at_reference,
                                        const Limb* drift) {
  const double own = worth_of(drift[entry], unit_limb);
  if (entry >= gram_x0x) return {share * at_reference + own, fabs(share * at_reference) + fabs(own)};
  const Limb both_ways = entry == gram_xx   ? 2 * drift[gram_x0x]
                         : entry == gram_yy ? 2 * drift[gram_y0y]
                                            : drift[gram_x0y] + drift[gram_y0x];
  const double mixed = share * worth_of(both_ways, unit_limb);
  const double fixed = share * share * at_reference;
  return {fixed + mixed + own, fabs(fixed) + fabs(mixed) + fabs(own)};
}

/// Any other coordinate of the test point.
CBMON_SHARED Rounded sum_at_test_point(double share, double at_reference, Rounded drift) {
  return {share * at_reference + drift.value, fabs(share * at_reference) + drift.size};
}

}  // namespace cbmon
