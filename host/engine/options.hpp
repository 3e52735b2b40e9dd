#pragma once

#include <cstdint>

#include "host/protocol/protocol.hpp"
#include "kernels/backend.hpp"

namespace cbmon {

struct MonitorOptions {
  Backend backend = Backend::automatic;
  Protocol protocol = Protocol::automatic;
  std::uint32_t deal_nodes = 0;  ///< if not 0, ignore Records::node and deal round-robin to this many
  bool measure_forward = true;   ///< also work out MonitorStats::forward_bytes
};

}  // namespace cbmon
