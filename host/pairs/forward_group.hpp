#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "host/pairs/central_view.hpp"
#include "host/pairs/forwarder.hpp"
#include "host/pairs/pane_wire.hpp"

namespace cbmon {

/// `forward` for one feed.
class PairForwardGroup final : public Group {
 public:
  /// With `only_measure`, it charges Run::forward_traffic and decides nothing.
  PairForwardGroup(Run& run, std::shared_ptr<const PairFeed> feed, bool only_measure);

  void observe(const Tick& tick) override;
  bool coordinate(const Tick& tick) override;
  [[nodiscard]] Time next_event() const override;
  void write(Outbox& out) override;
  void read(MessageSection& section) override;
  [[nodiscard]] bool only_measures() const override { return only_measure_; }

 private:
  Run& run_;
  std::shared_ptr<const PairFeed> feed_;
  bool only_measure_;
  std::optional<Forwarder> forwarder_;
  std::optional<PaneReader> reader_;  ///< in its place, at a coordinator that is apart
  std::deque<CentralView> views_;
  std::shared_ptr<const Panes> panes_;  ///< on their way to the coordinator
};

}  // namespace cbmon
