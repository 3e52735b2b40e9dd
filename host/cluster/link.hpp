#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "host/core/records.hpp"

// What a SitePeer and a CoordinatorPeer have in common. Neither does I/O or reads a clock: `now` is any
// clock that never goes back. The network may lose, repeat, reorder and damage their messages.

namespace cbmon {

inline constexpr Time millisecond = 1'000'000;

struct LinkOptions {
  /// Drawn at random by each process, and not 0.
  std::uint32_t incarnation = 1;
  /// The largest message, in bytes; at least `least_payload`.
  std::size_t max_payload = 1 << 20;
  /// The first wait for an answer. Each later one is twice as long: up to a quarter of `takeover_after` for
  /// a site that does not respond, and of `silent_after` for one that says it is waiting for input.
  Time repeat_after = 100 * millisecond;
  /// How long a peer must be unheard before another process may take its place. It must be well above the
  /// network's delay. A site stays twice as long after the end, in case its last answer was lost.
  Time takeover_after = 1'000 * millisecond;
  /// How long a site may be unheard, or hold the others up, before it is named.
  Time silent_after = 60'000 * millisecond;

  static constexpr std::size_t least_payload = 64;
};

/// Why a coordinator and a site will not work together.
enum class Refusal : std::uint8_t {
  none,
  version,     ///< of the wire format
  build,       ///< of the program, where that can change a zone
  rules,       ///< they differ in something that decides an alert
  protocol,    ///< the site insists on another
  shard,       ///< they split the conditions differently
  unexpected,  ///< the coordinator has no site of this name
  retired,
  failed,  ///< the coordinator has stopped at a mistake in the job
  twin,    ///< another live process has the same name, or the same shard
};

/// What completes "... is refused: ".
[[nodiscard]] std::string cause_of(Refusal refusal);

struct Volume {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

/// The messages that went one way, as a broker counts them: each part is one, with its envelope.
struct Flow {
  Volume protocol;    ///< calls and answers that carry bytes of the protocol
  Volume heartbeats;  ///< those that only say "run the next tick" or "tick done", and signs of life
  Volume control;     ///< greetings, refusals, starts and ends, and word of ticks that can be skipped
  Volume repeats;     ///< calls and answers after their first time
  /// The part of `protocol.bytes` that the halves wrote. The rest is framing.
  std::uint64_t payload_bytes = 0;

  [[nodiscard]] Volume total() const;
};

struct LinkCounters {
  Flow sent;
  Flow received;
  std::uint64_t malformed = 0;  ///< and dropped
  std::uint64_t refused = 0;    ///< messages of refused peers
  std::uint64_t epochs = 0;
};

}  // namespace cbmon
