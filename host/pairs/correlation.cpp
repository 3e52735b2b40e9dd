#include "host/pairs/correlation.hpp"

#include <fmt/core.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <stdexcept>

namespace cbmon {

void require_window_fits(std::uint64_t records) {
  if (records <= max_window_records) return;
  throw std::overflow_error(
      fmt::format("a window holds more than {} records, the limit; use a shorter one", max_window_records));
}

double correlation(const PairTable& table) {
  const double spreads = static_cast<double>(table.spread_a()) * static_cast<double>(table.spread_b());
  return std::clamp(static_cast<double>(table.covariance()) / std::sqrt(spreads), -1.0, 1.0);
}

int compare_exactly(const PairTable& table, const Level& level) {
  const std::int64_t covariance = table.covariance();
  if (level.digits == 0) return (covariance > 0 ? 1 : 0) - (covariance < 0 ? 1 : 0);
  if (covariance == 0) return level.digits > 0 ? -1 : 1;

  // x -> x |x| keeps order, and takes the root away.
  using Integer =
      boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
  Integer left = Integer(covariance) * std::abs(covariance);
  Integer right = Integer(level.digits) * std::abs(level.digits) * table.spread_a() * table.spread_b();
  (level.exponent < 0 ? left : right) *= pow(Integer(100), static_cast<unsigned>(std::abs(level.exponent)));
  return (left > right ? 1 : 0) - (left < right ? 1 : 0);
}

std::int64_t least_together(const Rule& rule, bool firing) {
  const Level& level = level_of(rule, firing);
  if (!looks_upward(rule.comparison) || level.value <= 0) return 0;
  constexpr int finest = -18;
  if (level.exponent < finest || level.value >= 1) return 1;
  // A positive correlation is at most both / sqrt(a b), and a and b are at least min_count.
  __int128 unit = 1;
  for (int exponent = level.exponent; exponent < 0; ++exponent) unit *= 10;
  const __int128 bound =
      __int128{level.digits} * std::clamp<std::uint64_t>(rule.min_count, 1, max_window_records);
  return static_cast<std::int64_t>(rule.comparison == Comparison::greater ? bound / unit + 1
                                                                          : (bound + unit - 1) / unit);
}

}  // namespace cbmon
