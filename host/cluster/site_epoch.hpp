#pragma once

#include <optional>

#include "host/cluster/messages.hpp"
#include "host/cluster/site_store.hpp"
#include "host/engine/site_half.hpp"

namespace cbmon::cluster {

/// A site's part in one epoch of one coordinator: a fresh half, and the records that it has yet to see.
class SiteEpoch {
 public:
  /// The replay will end at `decided`. The rules and the store must outlive it.
  SiteEpoch(const RuleSet& rules, EngineOptions options, const SiteStore& store, Time decided);

  void add(const Records& records) { queue_.add(records); }
  [[nodiscard]] Joined joined() const;
  /// The input must cover the call's ticks. Throws MalformedMessage, after which the epoch is void.
  Report run(const RunCall& call);

  /// Of the latest step, or `long_ago`.
  [[nodiscard]] Time tick() const { return tick_; }
  [[nodiscard]] std::size_t records_ahead() const { return queue_.size(); }
  /// Null until the first step.
  [[nodiscard]] const SiteHalf* half() const { return half_ ? &*half_ : nullptr; }

 private:
  Payload observe(Time tick);
  [[nodiscard]] Report report(Payload bytes) const;

  const RuleSet& rules_;
  EngineOptions options_;
  const SiteStore& store_;
  TickQueue queue_;
  Records no_records_;
  std::optional<SiteHalf> half_;
  Time tick_ = long_ago;
};

}  // namespace cbmon::cluster
