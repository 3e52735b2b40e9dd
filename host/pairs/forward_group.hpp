#pragma once

#include <deque>
#include <memory>

#include "host/pairs/central_view.hpp"
#include "host/pairs/forwarder.hpp"

namespace cbmon {

/// `forward` for one feed.
class PairForwardGroup final : public Group {
 public:
  /// With `only_measure`, it charges Run::forward_traffic and decides nothing.
  PairForwardGroup(Run& run, std::shared_ptr<const PairFeed> feed, bool only_measure);

  void observe(const Tick& tick) override;
  bool coordinate(const Tick& tick) override;
  [[nodiscard]] Time next_event() const override;

 private:
  Run& run_;
  std::shared_ptr<const PairFeed> feed_;
  Forwarder forwarder_;
  std::deque<CentralView> views_;
  std::shared_ptr<const Panes> panes_;  ///< on their way to the coordinator
  bool unread_ = false;
};

}  // namespace cbmon
