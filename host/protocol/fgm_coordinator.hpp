#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/protocol/fgm_messages.hpp"
#include "host/protocol/protocol.hpp"

namespace cbmon {

/// The coordinator's account of the subrounds of `fgm`. It finds the conditions that need a sync.
class FgmCoordinator {
 public:
  FgmCoordinator(std::size_t conditions, Work& work) : work_(work), climbed_(conditions) {}

  /// Takes the steps out of `messages`, and leaves a probe there if one is needed.
  void read_steps(FgmMessages& messages, std::uint32_t nodes);
  /// Takes the probe and its answers out.
  void read_levels(FgmMessages& messages, std::uint32_t nodes);
  /// Hands over those that were found to need a sync.
  [[nodiscard]] std::vector<std::uint32_t> take_exhausted() { return std::exchange(exhausted_, {}); }
  /// Ends a tick at which these were synced. The new steps go with its last message.
  void conclude(std::span<const std::uint32_t> synced, FgmMessages& messages);

 private:
  Work& work_;
  std::vector<std::int64_t> climbed_;  ///< of each condition: the steps reported in this subround
  std::vector<std::uint32_t> exhausted_;
  std::vector<std::uint32_t> renewed_;
  std::vector<std::int32_t> steps_;
};

}  // namespace cbmon
