#pragma once

#include <memory>
#include <optional>

#include "host/pairs/expander.hpp"
#include "host/pairs/panes.hpp"
#include "host/pairs/plan.hpp"
#include "host/protocol/forward_memory.hpp"
#include "host/window/by_node.hpp"
#include "host/window/record_window.hpp"
#include "host/wire/accumulator.hpp"

namespace cbmon {

/// The nodes' half of `forward` for one feed. Each node sends the smaller of its records' keywords and
/// their summed counts; the coordinator gets the same counts from either.
class Forwarder {
 public:
  /// With `encode`, it fills Panes::encoded.
  Forwarder(const PairFeed& feed, std::optional<Time> max_age, bool encode = false);

  /// The tick's panes, or null if there are none.
  [[nodiscard]] std::shared_ptr<const Panes> advance(const Tick& tick);

  /// The counter updates so far.
  [[nodiscard]] std::uint64_t updates() const { return updates_; }
  [[nodiscard]] Time next_event() const { return window_ ? window_->next_event() : never; }

 private:
  void accumulate(const Records& records, std::span<const std::uint32_t> chosen, std::int32_t step);
  /// These two choose the form of the last pane, and note its size.
  PaneForm choose_in_time(const Records& added, std::size_t slot, Panes& panes) const;
  PaneForm choose_in_records(std::size_t slot, Panes& panes) const;
  [[nodiscard]] Payload encode(PaneForm form, const Records& added, std::size_t slot,
                               const Panes& panes) const;

  bool encode_;
  Expander expander_;
  Selection selection_;
  std::optional<RecordWindow> window_;
  ForwardMemory memory_;
  ByNode by_node_;
  Accumulator accumulator_;
  Recycler<Panes> batches_;
  Records none_;
  std::uint64_t updates_ = 0;
};

}  // namespace cbmon
