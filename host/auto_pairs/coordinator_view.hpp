#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "host/auto_pairs/planner.hpp"

namespace cbmon::auto_pairs {

/// The coordinator's knowledge of one view: the *known* counts, from whole panes, and what it has been told
/// of the withheld ones. It decides what it can, and names the conditions that it must ask about.
class CoordinatorView {
 public:
  CoordinatorView(Run& run, const Terms& terms, std::size_t view);
  CoordinatorView(const CoordinatorView&) = delete;
  CoordinatorView& operator=(const CoordinatorView&) = delete;

  // A tick is `expire`, any messages, and `decide`; then perhaps `change_list`, replies and `decide_polled`.

  void expire(Time at);
  void read(Time at, std::uint32_t node, std::span<const Count> changes);
  /// Takes the forwarded panes, which may be null, and decides all that it can.
  void decide(const Tick& tick, const std::shared_ptr<const Panes>& forwarded);
  /// The conditions that it could not decide, ascending.
  [[nodiscard]] const std::vector<std::uint32_t>& doubts() const { return doubts_; }
  /// Whether a node's own counts looked more correlated than before, for a condition that is not listed.
  [[nodiscard]] bool alarmed() const { return !raised_.empty(); }

  /// Returns how many counts each withholding node will tell.
  std::size_t change_list(const WatchChanges& changes);
  /// Takes its share from the front of a reply's counts, and returns the rest.
  std::span<const std::uint32_t> learn(std::uint32_t node, std::span<const std::uint32_t> counts);
  void decide_polled(const Tick& tick);

  /// Lists what must be listed, for the first node to withhold. Only while none does.
  void start_list();

  /// A node begins to withhold, and takes these known counts with it.
  void open(std::uint32_t node, std::span<const Count> counts);
  /// It stops. Returns the parts of its panes that it has sent.
  std::deque<HeldPane> close(std::uint32_t node) { return withheld_.close(node); }
  /// Adds known counts of an earlier tick, if they are still in the window at `now`.
  void add_late(Time now, const HeldPane& pane);

  [[nodiscard]] Planner& planner() { return planner_; }
  [[nodiscard]] const WatchList& list() const { return withheld_.list(); }
  [[nodiscard]] Time next_event() const;

 private:
  void adjust(std::span<const Count> counts, std::int32_t sign);
  void doubt_unlisted_alerts();
  void check_listed(const Tick& tick);
  void check_implicit();
  void check(std::uint32_t condition);
  void decide_exact(std::uint32_t condition, const Tick& tick);

  const Terms& terms_;
  const PairView& view_;
  const Readers& readers_;
  Work& work_;
  CentralView central_;
  Withheld withheld_;
  Planner planner_;
  std::map<Time, std::vector<Count>> late_;  ///< known counts that came in catch-ups, by when they leave

  bool first_tick_ = true;
  bool told_ = false;      ///< whether `withheld_` has changed since the last decision
  bool adjusted_ = false;  ///< the same for the known counts, other than by forwarded panes
  std::vector<std::uint32_t> raised_;
  std::vector<std::uint32_t> doubts_;
  std::vector<std::uint32_t> due_;
  std::vector<std::uint32_t> polled_;
  std::vector<std::uint32_t> asked_;  ///< counters
};

}  // namespace cbmon::auto_pairs
