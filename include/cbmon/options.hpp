#pragma once

#include <chrono>
#include <cstdint>

namespace cbmon {

/// Where the nodes' statistics live.
enum class Backend : std::uint8_t {
  automatic,  ///< the GPU if there is one and the job gains from it
  cpu,
  cuda,
  emulated,  ///< the CUDA source compiled for the host, in builds with the tests
};

/// What nodes and coordinator say to each other. It changes the traffic and the speed, never the alerts.
enum class Protocol : std::uint8_t {
  automatic,
  cb,
  cb_lazy,
  fgm,
  forward,
  naive,
  // Only for `cbmon compare`; a monitor refuses them.
  cb_paper,  ///< `cb` with the zones as published
  gm,        ///< `cb` with covering spheres
  rlv,       ///< `cb` where a node tests the function itself, which can miss alerts
  periodic,  ///< `forward` at longer ticks
};

struct Options {
  Backend backend = Backend::automatic;
  Protocol protocol = Protocol::automatic;
  int threads = 0;          ///< 0 for one a core
  std::uint32_t nodes = 0;  ///< if not 0, the records' own nodes are ignored, and they are dealt to this many
  std::uint32_t shard = 1;  ///< which share of the conditions to decide, from 1 to `shards`
  std::uint32_t shards = 1;
  /// How long a tick waits for stragglers, in the records' own time. Files need none.
  std::chrono::nanoseconds lateness = std::chrono::seconds(5);
};

}  // namespace cbmon
