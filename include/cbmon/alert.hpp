#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace cbmon {

/// Why a condition has no value.
enum class Undefined : std::uint8_t {
  too_few,   ///< fewer records count for it than `min_count`
  constant,  ///< the data does not vary
  domain,    ///< the formula has no finite value here, as with the log of 0
};

/// The pooled counts behind a keyword pair's value.
struct PairCounts {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t both = 0;
};

/// One change of one condition.
struct Alert {
  std::int64_t tick = 0;   ///< nanoseconds since 1970 or, with ticks in records, the records read so far
  std::int64_t since = 0;  ///< likewise, the tick from which the comparison held
  std::size_t rule = 0;    ///< its place among the rules, from 0
  bool firing = false;     ///< or else resolved
  std::optional<double> value;
  Undefined reason = Undefined::too_few;  ///< where there is no value
  std::uint64_t records = 0;              ///< in the window, that count for the rule

  // Only for keyword pairs.
  std::optional<PairCounts> counts;
  std::string_view a;
  std::string_view b;
};

/// Receives the changes by tick, then rule, then pair. An alert's keywords are valid during the call.
using AlertHandler = std::function<void(const Alert&)>;

}  // namespace cbmon
