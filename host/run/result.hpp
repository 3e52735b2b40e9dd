#pragma once

#include "host/engine/stats.hpp"
#include "host/input/reader.hpp"

namespace cbmon {

/// What one pass over the input did.
struct RunResult {
  EngineStats engine;
  ReadSummary input;
  bool nodes_dealt = false;  ///< whether the records went to virtual nodes in turn
  int threads = 1;

  double seconds = 0;
  /// Of those, the time in the engine and its alert sink. Other threads parse meanwhile.
  double engine_seconds = 0;
};

}  // namespace cbmon
