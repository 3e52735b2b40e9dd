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

/// The size of some records as a pane of a window in time, where their order does not matter: how many
/// have no keyword, and the keywords of the others. It may stop counting once it reaches `enough`.
[[nodiscard]] std::uint64_t size_of_pane(const Records& records, std::span<const std::uint32_t> chosen,
                                         std::uint64_t enough);

/// The nodes' half of `forward` for one feed. Each node sends the smaller of its records' keywords and
/// their summed counts; the coordinator gets the same counts from either.
class Forwarder {
 public:
  Forwarder(const PairFeed& feed, std::optional<Time> max_age);

  /// The tick's panes, or null if there are none.
  [[nodiscard]] std::shared_ptr<const Panes> advance(const Tick& tick);

  /// The counter updates so far.
  [[nodiscard]] std::uint64_t updates() const { return updates_; }
  [[nodiscard]] Time next_event() const { return window_ ? window_->next_event() : never; }

 private:
  void accumulate(const Records& records, std::span<const std::uint32_t> chosen, std::int32_t step);
  [[nodiscard]] std::uint64_t size_in_time(const Records& added, std::size_t slot,
                                           std::span<const Count> sum) const;
  [[nodiscard]] std::uint64_t size_in_records(std::size_t slot, Panes& panes);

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
