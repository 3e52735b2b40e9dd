#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "cbmon/options.hpp"

namespace cbmon {

/// The names that users type, indexed by Protocol.
inline constexpr std::array<std::string_view, 10> protocol_names{
    "auto", "cb", "cb-lazy", "fgm", "forward", "naive", "cb-paper", "gm", "rlv", "periodic"};

/// Those that `run` offers. They always give the alerts of a central computation.
inline constexpr std::array exact_protocols{Protocol::automatic, Protocol::cb,      Protocol::cb_lazy,
                                            Protocol::fgm,       Protocol::forward, Protocol::naive};

constexpr std::string_view name_of(Protocol protocol) {
  return protocol_names[static_cast<std::size_t>(protocol)];
}

/// Whether each node tests each condition, which takes a bank of nodes x conditions cells.
constexpr bool tests_every_cell(Protocol protocol) {
  return protocol != Protocol::automatic && protocol != Protocol::forward && protocol != Protocol::naive &&
         protocol != Protocol::periodic;
}

/// What the nodes and the coordinator did, and the seconds that it took.
struct Work {
  std::uint64_t updates = 0;       ///< counters raised or lowered at nodes
  std::uint64_t checks = 0;        ///< local tests evaluated
  std::uint64_t violations = 0;    ///< local tests failed
  std::uint64_t syncs = 0;         ///< times that all nodes were asked about a condition
  std::uint64_t false_alarms = 0;  ///< times that a violation turned out to change nothing

  double apply_seconds = 0;
  double check_seconds = 0;
  double transfer_seconds = 0;  ///< answering polls and installing zones
  double coordinator_seconds = 0;

  /// `sign` is 1 or -1.
  void add(const Work& other, int sign) {
    for (const auto count :
         {&Work::updates, &Work::checks, &Work::violations, &Work::syncs, &Work::false_alarms}) {
      this->*count += sign * (other.*count);
    }
    for (const auto time :
         {&Work::apply_seconds, &Work::check_seconds, &Work::transfer_seconds, &Work::coordinator_seconds}) {
      this->*time += sign * (other.*time);
    }
  }
};

}  // namespace cbmon
