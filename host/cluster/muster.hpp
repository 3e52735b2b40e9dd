#pragma once

#include <optional>
#include <vector>

#include "host/cluster/decisions.hpp"
#include "host/cluster/downlink.hpp"

namespace cbmon::cluster {

/// The start of an epoch: it calls the sites together, and finds out where the replay begins and ends.
class Muster {
 public:
  Muster(CoordinatorCore& core, Decisions& decisions, std::vector<Downlink*> links);

  /// Calls a site again, since another process has taken its place.
  void call_again(std::size_t site) { call(site, decisions_.last_tick); }
  /// Throws MalformedMessage, and then changes nothing.
  void take_answer(std::size_t site, ByteSpan body);

  /// Once it is known, the first tick to run; `never` if there is none at all.
  [[nodiscard]] std::optional<Time> first_tick() const { return first_tick_; }
  [[nodiscard]] const Joined& answer_of(std::size_t site) const { return answers_[site]; }
  /// Whether a site that is not awaited has records to go on with.
  [[nodiscard]] bool could_go_on(std::size_t site) const { return answers_[site].origin != never; }

 private:
  void call(std::size_t site, Time until);
  void call_all();
  void conclude();

  CoordinatorCore& core_;
  Decisions& decisions_;
  std::vector<Downlink*> links_;
  std::vector<Joined> answers_;
  std::size_t awaited_ = 0;
  std::optional<Time> first_tick_;
};

}  // namespace cbmon::cluster
