#pragma once

#include <cstdint>
#include <map>

#include "host/state/snapshot.hpp"

namespace cbmon::cluster {

/// Which process is at the other end of a link. Incarnations have no order, so a newcomer may be a successor,
/// a twin, or a late message from the dead. Only time tells: the holder keeps the seat while it is heard.
class Seat {
 public:
  enum class Claim : std::uint8_t {
    held,   ///< by this process already
    taken,  ///< by this process, just now
    open,   ///< too early to say; the holder should be made to speak
    twin,   ///< both are alive
  };

  explicit Seat(Time takeover_after) : patience_(takeover_after) {}

  /// Notes that this process has been heard.
  Claim claim(std::uint32_t incarnation, Time now);

  /// 0 while there is none.
  [[nodiscard]] std::uint32_t holder() const { return holder_; }
  [[nodiscard]] Time heard_at() const { return heard_at_; }

 private:
  struct Rival {
    Time since = 0;
    Time heard_at = 0;
  };

  Time patience_;
  std::uint32_t holder_ = 0;
  Time heard_at_ = long_ago;
  std::map<std::uint32_t, Rival> rivals_;
};

}  // namespace cbmon::cluster
