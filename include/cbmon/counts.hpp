#pragma once

#include <cstdint>
#include <string>

namespace cbmon {

/// What a monitor has done.
struct Counts {
  std::uint64_t records = 0;
  std::uint64_t left_out = 0;  ///< records that were unreadable or too late
  std::uint64_t nodes = 0;
  std::uint64_t conditions = 0;
  std::uint64_t ticks = 0;
  std::uint64_t fired = 0;
  std::uint64_t resolved = 0;

  // Between the nodes and their coordinator.
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  std::uint64_t forward_bytes = 0;  ///< what centralising would have sent

  std::string json;         ///< these and more, as `--stats` writes them
  std::string input_notes;  ///< lines for people on what was left out or in doubt, if anything
  std::string summary;      ///< those and the rest, as `cbmon run` prints them at its end
};

}  // namespace cbmon
