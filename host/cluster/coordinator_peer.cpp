#include "host/cluster/coordinator_peer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "host/cluster/lockstep.hpp"
#include "host/cluster/muster.hpp"
#include "host/cluster/roll.hpp"
#include "host/engine/add_work.hpp"

namespace cbmon {

using cluster::Downlink;

class CoordinatorPeer::Machine {
 public:
  enum class Phase : std::uint8_t {
    pausing,  ///< after a fault, so that one which comes back does not keep everybody busy
    joining,
    running,
    saving,  ///< the last tick is decided, but not durable
    parting,
    finished,
  };

  Machine(const RuleSet& rules, CoordinatorOptions options, const SavedCoordinator& earlier, Outputs outputs,
          Time now)
      : core(rules, std::move(options), std::move(outputs)),
        decisions(rules, earlier.progress, core.options.saves),
        roll(at(now), earlier.sites) {
    // So that what cannot run apart is refused now, and not when the last site has come.
    earlier_stats_ = CoordinatorHalf(rules, core.options.engine, 0, {"site"}, nullptr).stats();
    if (earlier.ending) {
      start_parting();
    } else {
      start_epoch();
    }
  }

  cluster::CoordinatorCore& at(Time now) {
    core.now = now;
    return core;
  }

  void receive(std::string_view name, ByteSpan message);
  Time poll();
  void start_epoch();
  void end_epoch();
  void start_parting();
  [[nodiscard]] std::vector<SiteStatus> sites(Time now) const;
  [[nodiscard]] EngineStats stats() const;

  cluster::CoordinatorCore core;
  cluster::Decisions decisions;
  cluster::Roll roll;
  Phase phase = Phase::joining;

 private:
  void take_new_process(std::size_t site);
  void take_answer(std::size_t site, ByteSpan body);
  void take_joined(std::size_t site, ByteSpan body);
  void take_report(std::size_t site, ByteSpan body);
  void take_finished(std::size_t site, ByteSpan body);
  void pause();
  void end_run();
  void call_finish(std::size_t site);
  void dismiss_if_done();
  [[nodiscard]] Time held_up_since() const;

  std::optional<cluster::Muster> muster_;
  std::optional<cluster::Lockstep> lockstep_;
  Time pause_until_ = 0;
  std::size_t first_awaited_ = 0;       ///< while parting, no site before it is
  std::vector<std::uint64_t> records_;  ///< of each site, as it said in parting
  std::set<std::size_t> summarized_;    ///< the sites whose summaries `lockstep_` has
  EngineStats earlier_stats_;           ///< of the epochs that are over
};

void CoordinatorPeer::Machine::receive(std::string_view name, ByteSpan message) {
  try {
    const cluster::Part part = core.port.open(message);
    const std::optional<std::size_t> site = roll.number_of(name);
    if (!site) return roll.turn_away(name, part);
    if (phase == Phase::finished) return;
    const Downlink::News news = roll.links()[*site]->receive(part);
    switch (news.what) {
      case Downlink::News::What::nothing:
        break;
      case Downlink::News::What::new_process:
        return take_new_process(*site);
      case Downlink::News::What::answer:
        return take_answer(*site, news.answer);
      case Downlink::News::What::void_epoch:
        return pause();
    }
  } catch (const MalformedMessage&) {
    ++core.port.counters.malformed;
  }
}

void CoordinatorPeer::Machine::take_new_process(std::size_t site) {
  roll.note_process(site);
  if (phase == Phase::joining) muster_->call_again(site);
  if (phase == Phase::running) start_epoch();
  if (phase == Phase::parting) call_finish(site);
}

void CoordinatorPeer::Machine::take_answer(std::size_t site, ByteSpan body) {
  if (phase == Phase::joining) return take_joined(site, body);
  if (phase == Phase::running) return take_report(site, body);
  if (phase == Phase::parting) return take_finished(site, body);
}

void CoordinatorPeer::Machine::start_epoch() {
  end_epoch();
  phase = Phase::joining;
  muster_.emplace(core, decisions, roll.links());
}

void CoordinatorPeer::Machine::take_joined(std::size_t site, ByteSpan body) {
  muster_->take_answer(site, body);
  const std::optional<Time> first = muster_->first_tick();
  if (!first) return;
  if (*first == never) return end_run();
  for (std::size_t each = 0; each < roll.links().size(); ++each)
    roll.note_joined(each, muster_->answer_of(each), std::max(*first, decisions.last_tick));
  phase = Phase::running;
  ++core.port.counters.epochs;
  lockstep_.emplace(core, decisions, roll.links(), *first);
}

void CoordinatorPeer::Machine::take_report(std::size_t site, ByteSpan body) {
  try {
    lockstep_->take_answer(site, body);
  } catch (const MalformedMessage& fault) {
    core.notice(fmt::format("site {} sent a malformed message ({}); the windows are being replayed",
                            roll.links()[fault.site.value_or(site)]->name(), fault.what()));
    pause();
    throw;
  }
  if (lockstep_->over()) end_run();
}

void CoordinatorPeer::Machine::end_epoch() {
  if (lockstep_) add_work(earlier_stats_, lockstep_->half().stats());
  lockstep_.reset();
  summarized_.clear();
  for (Downlink* link : roll.links()) {
    link->cancel();
    link->detain(false);
  }
}

void CoordinatorPeer::Machine::pause() {
  end_epoch();
  phase = Phase::pausing;
  pause_until_ = core.now + core.port.options.takeover_after;
  core.due = std::min(core.due, pause_until_);
}

void CoordinatorPeer::Machine::end_run() {
  phase = Phase::saving;
  if (!core.options.saves) start_parting();
}

void CoordinatorPeer::Machine::start_parting() {
  phase = Phase::parting;
  records_.assign(roll.links().size(), 0);
  for (std::size_t site = 0; site < roll.links().size(); ++site) call_finish(site);
}

void CoordinatorPeer::Machine::call_finish(std::size_t site) {
  const cluster::Finish finish{core.options.engine.shard.count, decisions.last_tick};
  roll.links()[site]->detain(true);
  roll.links()[site]->call(cluster::Kind::finish, cluster::Purpose::control, core.codec.encode(finish));
  first_awaited_ = 0;
}

void CoordinatorPeer::Machine::take_finished(std::size_t site, ByteSpan body) {
  const cluster::Finished finished = cluster::decode_finished(body);
  if (finished.has_more) return start_epoch();
  if (lockstep_ && !finished.summary.empty()) {
    lockstep_->half().take_summary(static_cast<std::uint32_t>(site), finished.summary);
    summarized_.insert(site);
  }
  records_[site] = finished.records;
  roll.links()[site]->settle();
  dismiss_if_done();
}

/// A site that has fallen silent now has nothing left to say: it has died, or left with its answer lost.
void CoordinatorPeer::Machine::dismiss_if_done() {
  const Time patience = std::min(core.port.options.silent_after, LinkOptions{}.silent_after);
  const std::vector<Downlink*>& links = roll.links();
  for (; first_awaited_ < links.size(); ++first_awaited_) {
    const Downlink& link = *links[first_awaited_];
    if (link.awaited() && core.now - link.heard_at() < patience) return;
  }
  for (Downlink* link : links) link->dismiss();
  phase = Phase::finished;
}

Time CoordinatorPeer::Machine::poll() {
  if (phase == Phase::finished) return never;
  if (core.now < core.due) return core.due;
  if (phase == Phase::pausing && core.now >= pause_until_) start_epoch();
  core.due = phase == Phase::pausing ? pause_until_ : never;
  for (Downlink* link : roll.links()) link->poll();
  // With thousands of links, one is always about to be due.
  core.due = std::max(core.due, core.now + core.port.options.repeat_after / 4);
  if (phase == Phase::parting) dismiss_if_done();
  return core.due;
}

/// Since when some site has been kept from going on, or `never`.
Time CoordinatorPeer::Machine::held_up_since() const {
  Time since = never;
  if (phase != Phase::joining && phase != Phase::running) return since;
  for (std::size_t site = 0; site < roll.links().size(); ++site) {
    const Downlink& link = *roll.links()[site];
    const bool could_go_on =
        phase == Phase::joining ? muster_->could_go_on(site) : lockstep_->could_go_on(site);
    if (!link.awaited() && could_go_on) since = std::min(since, link.answered_at());
  }
  return since;
}

std::vector<SiteStatus> CoordinatorPeer::Machine::sites(Time now) const {
  const Time held_up = held_up_since();
  const auto trouble_of = [&](const Downlink& link) {
    if (phase == Phase::parting || phase == Phase::finished) return SiteStatus::Trouble::none;
    if (link.silent(now)) return SiteStatus::Trouble::silent;
    if (link.stalled()) return SiteStatus::Trouble::stalled;
    const Time behind_at = after(std::max(held_up, link.called_at()), core.port.options.silent_after);
    return link.awaited() && now >= behind_at ? SiteStatus::Trouble::behind : SiteStatus::Trouble::none;
  };
  std::vector<SiteStatus> sites;
  for (const Downlink* link : roll.links()) {
    sites.push_back({link->name(), trouble_of(*link), link->refusal(), link->awaited(), link->heard_at(),
                     roll.saved().at(link->name()).incomplete_until});
  }
  return sites;
}

EngineStats CoordinatorPeer::Machine::stats() const {
  EngineStats stats = earlier_stats_;
  if (lockstep_) {
    stats = lockstep_->half().stats();
    add_work(stats, earlier_stats_);
  }
  if (!lockstep_ || core.port.counters.epochs > 1) {  // an earlier epoch may well have seen them
    stats.unseen_keywords.clear();
    stats.undefined_rules.clear();
  }
  // A part of what centralising would send is no measure for all that was sent.
  if (core.port.counters.epochs > 1 || summarized_.size() < roll.links().size())
    stats.forward_messages = stats.forward_bytes = 0;
  stats.records = std::accumulate(records_.begin(), records_.end(), std::uint64_t{0});
  stats.ticks = decisions.ticks;
  stats.fired = decisions.fired;
  stats.resolved = decisions.resolved;
  const LinkCounters& counters = core.port.counters;
  stats.heartbeats = counters.sent.heartbeats.messages + counters.received.heartbeats.messages;
  return stats;
}

CoordinatorPeer::CoordinatorPeer(const RuleSet& rules, CoordinatorOptions options,
                                 const SavedCoordinator& earlier, Outputs outputs, Time now)
    : machine_(std::make_unique<Machine>(rules, std::move(options), earlier, std::move(outputs), now)) {}

CoordinatorPeer::~CoordinatorPeer() = default;

void CoordinatorPeer::receive(std::string_view site, ByteSpan message, Time now) {
  machine_->at(now);
  machine_->receive(site, message);
}

Time CoordinatorPeer::poll(Time now) {
  machine_->at(now);
  return machine_->poll();
}

void CoordinatorPeer::set_max_payload(std::size_t bytes) { machine_->core.port.set_max_payload(bytes); }

void CoordinatorPeer::add_site(const std::string& name, Time now) {
  machine_->at(now);
  machine_->roll.add(name);
  machine_->start_epoch();
}

void CoordinatorPeer::retire_site(const std::string& name, Time now) {
  machine_->at(now);
  const bool parting = machine_->phase == Machine::Phase::parting;
  machine_->roll.retire(name);
  machine_->end_epoch();
  if (parting) {
    machine_->start_parting();
  } else {
    machine_->start_epoch();
  }
}

void CoordinatorPeer::give_up() {
  for (Downlink* link : machine_->roll.links()) link->turn_away(Refusal::failed);
}

SavedCoordinator CoordinatorPeer::state() const {
  return {machine_->decisions.progress(), machine_->roll.saved(), must_save() || parting()};
}

void CoordinatorPeer::saved(const SavedCoordinator& state, Time now) {
  machine_->at(now);
  machine_->decisions.saved_tick = state.progress.decided;
  if (must_save() && state.ending) machine_->start_parting();
}

bool CoordinatorPeer::must_save() const { return machine_->phase == Machine::Phase::saving; }

bool CoordinatorPeer::parting() const { return machine_->phase == Machine::Phase::parting; }

bool CoordinatorPeer::finished() const { return machine_->phase == Machine::Phase::finished; }

Time CoordinatorPeer::last_tick() const { return machine_->decisions.last_tick; }

const std::vector<std::string>& CoordinatorPeer::identities() const {
  return machine_->decisions.identities();
}

std::vector<SiteStatus> CoordinatorPeer::sites(Time now) const { return machine_->sites(now); }

const LinkCounters& CoordinatorPeer::counters() const { return machine_->core.port.counters; }

EngineStats CoordinatorPeer::stats() const { return machine_->stats(); }

}  // namespace cbmon
