#pragma once

#include <memory>
#include <optional>

#include "host/numeric/decider.hpp"
#include "host/numeric/forwarder.hpp"
#include "host/numeric/receiver.hpp"

namespace cbmon::numeric {

/// `forward` for one feed.
///
/// Joined, the coordinator takes the sum of the tick's messages as the Forwarder works it out. Apart, a
/// Receiver works it out from their bytes.
class ForwardGroup : public Group {
 public:
  /// With `only_measure` it decides nothing, and only keeps up Run::forward_traffic beside another protocol.
  ForwardGroup(Run& run, std::shared_ptr<const Feed> feed, bool only_measure);

  void observe(const Tick& tick) override;
  bool coordinate(const Tick& tick) override;
  [[nodiscard]] Time next_event() const override;

  void write(Outbox& out) override;
  void read(MessageSection& section) override;
  [[nodiscard]] bool only_measures() const override { return only_measure_; }

 protected:
  /// Writes the tick's messages. Joined, it also gives the relay their sum.
  void write_messages(const Tick& tick);

  Run& run_;
  std::shared_ptr<const Feed> feed_;
  std::optional<Forwarder> forwarder_;
  std::optional<Decider> decider_;
  std::optional<Receiver> receiver_;
  Tidings tidings_;

 private:
  void charge(Traffic& traffic) const;

  bool only_measure_;
  bool unsent_ = false;
  Holders no_holders_;
};

}  // namespace cbmon::numeric
