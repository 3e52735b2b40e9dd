#pragma once

#include <optional>
#include <vector>

#include "host/arithmetic/decimal.hpp"
#include "host/numeric/images.hpp"
#include "host/numeric/relay.hpp"
#include "host/numeric/tariff.hpp"

namespace cbmon::numeric {

/// Decodes what the Forwarder and the Backlogs of one feed wrote. It keeps a relay at the sum of the nodes'
/// windows as each was last told, and gives the Tidings that the nodes would have left in a joined run.
class Receiver {
 public:
  /// All must outlive the receiver.
  Receiver(const Run& run, const Feed& feed, Relay& relay, Tidings& tidings);
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  /// Whatever a holder sends is a catch-up.
  void read(MessageSection& section, const Holders& holders);
  /// Ends a round. `holders` are still those of its start.
  void advance(const Tick& tick, const Holders& holders);

  [[nodiscard]] Time next_event() const { return in_time_ ? in_time_->next_event() : never; }

 private:
  void read_message(ByteReader& in, Format format, Forwarded& message);
  void read_replay(ByteReader& in, CatchUp& catch_up);
  void read_window(ByteReader& in);
  void read_digest_end(ByteReader& in, CatchUp& catch_up);
  void deliver(const Forwarded& message, std::uint64_t ticks_ago);
  Decimal* last_readings() { return last_.data() + node_ * feed_.inputs().fields.size(); }

  const Run& run_;
  const Feed& feed_;
  Tidings& tidings_;
  Tariff tariff_;
  std::optional<RecordImage> in_records_;
  std::optional<TimeImage> in_time_;
  std::vector<Decimal> last_;  // [node][field]
  bool in_spell_ = false;

  std::uint32_t node_ = 0;  // whose section is being read
  Forwarded message_;
};

}  // namespace cbmon::numeric
