#pragma once

#include <vector>

#include "host/cluster/coordinator_peer.hpp"
#include "host/delivery/status_server.hpp"
#include "host/live/announcer.hpp"

namespace cbmon {

/// Tells which sites a coordinator is missing.
class RollCall {
 public:
  /// `now` is no earlier than the making of the peer, and by its clock.
  explicit RollCall(Time now) : start_(now) {}

  /// Tells whom it waits for at the start or, if `parting`, at the end: once, and well before any alert.
  void note_absent(const std::vector<SiteStatus>& sites, bool parting, Time now);
  /// Fires and resolves the sites' own alerts.
  void announce(const std::vector<SiteStatus>& sites, Time now, Announcer& announcer) const;

 private:
  Time start_;
  bool noted_start_ = false;
  bool noted_end_ = false;
};

[[nodiscard]] std::vector<Metric> site_metrics(const std::vector<SiteStatus>& sites, Time now);

}  // namespace cbmon
