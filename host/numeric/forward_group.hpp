#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/numeric/alerts.hpp"
#include "host/numeric/forwarder.hpp"
#include "host/numeric/relay.hpp"

namespace cbmon::numeric {

/// `forward` for one feed.
class ForwardGroup : public Group {
 public:
  /// With `only_measure` it decides nothing, and only keeps up Run::forward_traffic beside another protocol.
  ForwardGroup(Run& run, std::shared_ptr<const Feed> feed, bool only_measure);

  void observe(const Tick& tick) override;
  bool coordinate(const Tick& tick) override;
  [[nodiscard]] Time next_event() const override;

 protected:
  /// Writes the tick's messages, and works out the sums that they will give the coordinator.
  void write_messages(const Tick& tick);
  /// Decides the conditions that may have changed, or all. The coordinator must have had every message.
  void decide(const Tick& tick, bool all);

  Run& run_;
  std::shared_ptr<const Feed> feed_;
  Forwarder forwarder_;
  Relay relay_;
  std::optional<Alerts> alerts_;               ///< unless it only measures
  std::vector<std::optional<double>> values_;  ///< when last decided, roughly
  bool unread_ = false;                        ///< whether the coordinator has messages to read

 private:
  void charge(Traffic& traffic) const;

  bool only_measure_;
};

}  // namespace cbmon::numeric
