#include "host/cluster/seat.hpp"

#include <algorithm>

namespace cbmon::cluster {

Seat::Claim Seat::claim(std::uint32_t incarnation, Time now) {
  if (incarnation == holder_) {
    heard_at_ = now;
    return Claim::held;
  }
  if (holder_ != 0) {
    constexpr int patiences_to_forget = 4;
    std::erase_if(rivals_, [&](const auto& rival) {
      return now - rival.second.heard_at > patiences_to_forget * patience_;
    });
    Rival& rival = rivals_.try_emplace(incarnation, Rival{now, now}).first->second;
    rival.heard_at = now;
    if (now - std::max(rival.since, heard_at_) < patience_)
      return heard_at_ > rival.since + patience_ ? Claim::twin : Claim::open;
  }
  holder_ = incarnation;
  heard_at_ = now;
  rivals_.clear();
  return Claim::taken;
}

}  // namespace cbmon::cluster
