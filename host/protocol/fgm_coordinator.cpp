#include "host/protocol/fgm_coordinator.hpp"

namespace cbmon {

void FgmCoordinator::read_steps(FgmMessages& messages, std::uint32_t nodes) {
  work_.violations += messages.steps.size();
  for (std::size_t i = 0; i < messages.steps.size(); ++i) {
    const std::uint32_t condition = messages.stepped[i].condition;
    const bool has_room = messages.steps[i] != 0;
    std::int64_t& climbed = climbed_[condition];
    if (climbed > nodes) continue;
    climbed += has_room ? messages.steps[i] : nodes + 1;
    if (climbed > nodes) (has_room ? messages.probed : exhausted_).push_back(condition);
  }
  messages.stepped.clear();
  messages.steps.clear();
  messages.levels.assign(messages.probed.size(), 0);
}

void FgmCoordinator::read_levels(FgmMessages& messages, std::uint32_t nodes) {
  for (std::size_t i = 0; i < messages.probed.size(); ++i) {
    const std::uint32_t condition = messages.probed[i];
    const std::int64_t room = std::min<std::int64_t>(-messages.levels[i] / nodes, FgmMessages::farthest);
    if (room < FgmMessages::units_of_room / 4) {
      exhausted_.push_back(condition);
      continue;
    }
    renewed_.push_back(condition);
    steps_.push_back(static_cast<std::int32_t>(room / 2));
    climbed_[condition] = 0;
    ++work_.false_alarms;
  }
  messages.probed.clear();
  messages.levels.clear();
}

void FgmCoordinator::conclude(std::span<const std::uint32_t> synced, FgmMessages& messages) {
  for (const std::uint32_t condition : synced) climbed_[condition] = 0;
  messages.renewed = std::exchange(renewed_, {});
  messages.renewed_steps = std::exchange(steps_, {});
}

}  // namespace cbmon
