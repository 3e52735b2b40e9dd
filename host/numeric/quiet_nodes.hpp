#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "host/numeric/backlog.hpp"
#include "host/numeric/drifts.hpp"
#include "host/numeric/holders.hpp"
#include "host/numeric/tariff.hpp"
#include "host/window/window.hpp"

namespace cbmon::numeric {

/// The nodes' half of `auto` for one feed.
///
/// A node that holds a share of the charters withholds its messages. When its local test fails it catches up,
/// and expects no reply. If that saved nothing, it gives up its share and forwards from then on.
class QuietNodes {
 public:
  /// All must outlive this object. What the nodes say goes to `tidings` or, at a site, waits for `write`.
  QuietNodes(Run& run, const Feed& feed, Forwarder& forwarder, Tidings& tidings);

  /// Takes the tick that the forwarder has just taken.
  void observe(const Tick& tick);
  /// All nodes, which have been forwarding, become holders.
  void accept(const Charters& charters);
  /// All holders catch up and give up their shares.
  void resume();

  [[nodiscard]] bool all_forward() const { return holders_.count() == 0; }
  void write(Outbox& out);
  [[nodiscard]] Time next_event() const;

 private:
  struct View {
    std::optional<Window> in_time;  // a window in records is the forwarder's
    std::optional<Drifts> drifts;   // from the first charter on
  };

  struct Letter {
    std::uint32_t node = 0;
    Format format = Format::nothing;
    ByteWriter text;
  };

  void send_or_withhold();
  void test(View& view, std::span<const std::uint32_t> nodes);
  void report(bool called);
  void catch_up(std::uint32_t node, const Tally& drift, bool called);

  Run& run_;
  const Feed& feed_;
  Forwarder& forwarder_;
  Tidings& tidings_;
  Tariff tariff_;
  Backlog::Terms terms_;
  std::deque<View> views_;
  Movement movement_;  // of a window in time
  Tallier tallier_;

  std::int64_t now_ = 0;
  std::uint32_t nodes_ = 0;
  Holders holders_;
  std::vector<Backlog> backlogs_;

  // Of this round.
  std::vector<std::uint32_t> speakers_;
  std::vector<std::size_t> forwarded_;  // slots; only at a site
  std::vector<Letter> letters_;         // catch-ups; only at a site

  std::vector<std::uint32_t> tested_;
  std::vector<double> phi_;
  std::vector<Tally> read_;
};

}  // namespace cbmon::numeric
