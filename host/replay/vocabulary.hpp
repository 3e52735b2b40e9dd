#pragma once

#include <cstdint>
#include <vector>

#include "host/core/spelling.hpp"

namespace cbmon {

/// What some source's ids stand for, and a Recorder's own ids for them.
struct Renaming {
  Spelling spelling;
  std::uint64_t recorder = 0;  ///< to which `ids` applies
  std::vector<std::uint32_t> ids = {};
};

struct Vocabulary {
  Renaming nodes;
  Renaming words;
};

}  // namespace cbmon
