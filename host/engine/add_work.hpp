#pragma once

#include "host/engine/stats.hpp"

namespace cbmon {

/// Adds what `part` did, times `sign`, to `sum`.
inline void add_work(EngineStats& sum, const EngineStats& part, int sign = 1) {
  for (const auto count :
       {&EngineStats::ticks, &EngineStats::messages, &EngineStats::bytes, &EngineStats::heartbeats,
        &EngineStats::forward_messages, &EngineStats::forward_bytes}) {
    sum.*count += sign * (part.*count);
  }
  sum.work.add(part.work, sign);
}

}  // namespace cbmon
