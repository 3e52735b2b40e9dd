#pragma once

#include <cstddef>
#include <string>

#include "kernels/backend.hpp"

namespace cbmon {

struct DeviceInfo {
  std::string name;
  std::size_t memory_bytes = 0;  ///< that banks can take
};

/// Throws std::runtime_error, saying why, if this build or this machine lacks the back end.
[[nodiscard]] DeviceInfo describe(Backend backend);

/// Measures a large copy within the back end's memory: bytes read plus bytes written, a second.
[[nodiscard]] double measure_copy_bandwidth(Backend backend);

}  // namespace cbmon
