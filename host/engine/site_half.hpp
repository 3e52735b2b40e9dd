#pragma once

#include <memory>

#include "host/core/records.hpp"
#include "host/engine/options.hpp"
#include "host/engine/stats.hpp"
#include "host/rules/rules.hpp"
#include "host/wire/bytes.hpp"

namespace cbmon {

/// The virtual nodes of one site, without their coordinator. It does no I/O, and the same calls give the same
/// bytes. CoordinatorHalf says how the two work together.
class SiteHalf {
 public:
  /// `rules` must outlive it. They, the protocol, the shard and `origin` must be the coordinator's.
  /// `node_name` gives the text behind Records::node; it may be null if no other site can have these nodes.
  /// Throws UsageError if the rules or the protocol cannot run apart.
  SiteHalf(const RuleSet& rules, const EngineOptions& options, Time origin, Spelling node_name);
  ~SiteHalf();
  SiteHalf(const SiteHalf&) = delete;
  SiteHalf& operator=(const SiteHalf&) = delete;

  /// Takes the records of the tick `at`, which may be none, and returns the site's report. A quiet site's is
  /// empty.
  [[nodiscard]] Payload observe(Time at, const Records& records);
  /// Follows the coordinator's orders, and returns the answer, which is empty if they ended the tick.
  /// Throws MalformedMessage, after which the half must not be used.
  Payload answer(ByteSpan orders);

  /// The earliest time at which a tick without records could change anything here.
  [[nodiscard]] Time next_event() const;

  /// Those of this site alone.
  [[nodiscard]] EngineStats stats() const;
  /// What only the site knows of the whole run's stats, for CoordinatorHalf::take_summary.
  [[nodiscard]] Payload summary() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cbmon
