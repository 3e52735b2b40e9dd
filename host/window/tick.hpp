#pragma once

#include <cstdint>
#include <limits>
#include <memory>

#include "host/core/records.hpp"

namespace cbmon {

/// The time of an event that will not happen.
inline constexpr Time never = std::numeric_limits<Time>::max();

/// `time + duration`, or `never` if that is past the end of time.
constexpr Time after(Time time, Time duration) {
  Time sum = 0;
  return __builtin_add_overflow(time, duration, &sum) ? never : sum;
}

/// One step of the engine. Ticks at which nothing can change are not run.
struct Tick {
  std::int64_t at = 0;                     ///< its Time or, with ticks in records, the records read so far
  std::int64_t origin = 0;                 ///< where the first tick's period began
  std::uint32_t nodes = 0;                 ///< so far; it never falls
  std::shared_ptr<const Records> records;  ///< new since the last tick; windows share them
};

}  // namespace cbmon
