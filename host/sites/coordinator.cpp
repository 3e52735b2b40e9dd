#include "host/sites/coordinator.hpp"

#include <fmt/format.h>

#include "cbmon/error.hpp"
#include "host/cluster/coordinator_peer.hpp"
#include "host/live/outlet.hpp"
#include "host/live/pace.hpp"
#include "host/live/signals.hpp"
#include "host/live/waiter.hpp"
#include "host/output/wording.hpp"
#include "host/sites/roll_call.hpp"
#include "host/state/folder.hpp"

namespace cbmon {
namespace {

/// A CoordinatorPeer with all that it is connected to.
class CoordinatorProcess {
 public:
  CoordinatorProcess(const RuleSet& rules, const CoordinatorJob& job)
      : job_(job), outlet_(job.live), channel_(job.channel, std::nullopt, job.engine.shard) {
    const std::set<std::string> sites = job.load_sites();
    if (!job.live.state_path.empty())
      folder_.emplace(job.live.state_path, coordinator_command(job.engine.shard));
    Checkpoint saved;
    if (folder_) saved = folder_->load().checkpoint;
    outlet_.listen();
    outlet_.start(std::move(saved.announcements), folder_.has_value());
    start_peer(rules, {std::move(saved.progress), std::move(saved.sites), saved.ending}, sites);
    announcer().set_rules(rules, peer_->identities(), peer_->last_tick());
    expect_only(sites);
    roll_call_.emplace(steady_now());
  }

  PeerResult run() {
    while (!asked_to_stop() && !peer_->finished()) {
      if (take_reload_request()) reload();
      const Time due = exchange();
      look_around();
      if (!put_out() && !peer_->finished()) waiter_.wait({channel_.broker().descriptor()}, pause_until(due));
    }
    if (peer_->finished()) {
      for (const SiteStatus& site : peer_->sites(steady_now()))
        announcer().set_silent(site.name, false, 0, "");
    }
    save();
    return result();
  }

 private:
  [[nodiscard]] Announcer& announcer() const { return outlet_.announcer(); }
  [[nodiscard]] Time silent_after() const { return job_.live.stall_after.value_or(one_minute); }

  void start_peer(const RuleSet& rules, const SavedCoordinator& saved, const std::set<std::string>& sites) {
    CoordinatorOptions options;
    // `expect_only` makes the changes to a saved set, and tells of them.
    if (saved.sites.empty()) options.sites.assign(sites.begin(), sites.end());
    options.engine = job_.engine;
    options.link.incarnation = random_mark();
    if (silent_after() != 0) options.link.silent_after = silent_after();
    options.saves = folder_.has_value();

    CoordinatorPeer::Outputs outputs;
    outputs.send = [this](const std::string& site, ByteSpan message) {
      channel_.send(site, job_.engine.shard.index, message);
    };
    outputs.alert = [this](const Alert& alert) { announcer().add(alert); };
    outputs.notice = [](const std::string& text) { fmt::print(stderr, "warning: {}\n", printable(text)); };
    outputs.incomplete = [this](const std::string&, Time until) { announcer().hold_until(until, true); };
    peer_.emplace(rules, std::move(options), saved, std::move(outputs), steady_now());
  }

  void expect_only(const std::set<std::string>& wanted) {
    const Time now = steady_now();
    std::set<std::string> present;
    for (const SiteStatus& site : peer_->sites(now)) present.insert(site.name);
    for (const std::string& site : wanted) {
      if (present.contains(site)) continue;
      peer_->add_site(site, now);
      fmt::print(stderr, "note: the site {} is added\n", site);
    }
    for (const std::string& site : present) {
      if (wanted.contains(site)) continue;
      peer_->retire_site(site, now);
      announcer().set_silent(site, false, 0, "the site was retired");
      fmt::print(stderr, "note: the site {} is retired, and its records leave the windows\n", site);
    }
    save();
  }

  void reload() {
    std::set<std::string> sites;
    try {
      sites = job_.load_sites();
    } catch (const std::exception& error) {
      last_reload_failed_ = true;
      fmt::print(stderr, "warning: the sites stay as they were: {}\n", printable_lines(error.what()));
      return;
    }
    last_reload_failed_ = false;
    expect_only(sites);
    fmt::print(stderr, "note: expecting {}\n", count_of(sites.size(), "site"));
  }

  /// Returns when the peer is due again.
  Time exchange() {
    const std::vector<Letter> letters = channel_.receive();
    peer_->set_max_payload(channel_.max_payload());
    try {
      for (const Letter& letter : letters) peer_->receive(letter.site, letter.bytes(), steady_now());
      const Time due = peer_->poll(steady_now());
      announcer().release(peer_->last_tick());
      return due;
    } catch (const UsageError&) {
      peer_->give_up();  // a restart would meet the same mistake
      throw;
    }
  }

  /// Names the silent sites, and updates the status server.
  void look_around() {
    const Time now = steady_now();
    if (now < next_look_) return;
    next_look_ = now + one_second / 10;
    const std::vector<SiteStatus> sites = peer_->sites(now);
    roll_call_->note_absent(sites, peer_->parting(), now);
    if (silent_after() != 0) roll_call_->announce(sites, now, announcer());
    if (!outlet_.listens()) return;
    std::vector<Metric> metrics = site_metrics(sites, now);
    add_network_metrics(channel_, peer_->counters(), metrics);
    metrics.push_back(metric("last_reload_successful", "Whether the last reload of the sites worked.",
                             !last_reload_failed_));
    outlet_.publish(std::move(metrics), peer_->stats(), peer_->last_tick(), last_save_);
  }

  /// Returns whether it saved, which gives the peer something to say.
  bool put_out() {
    if (!folder_) {
      outlet_.flush();
      return false;
    }
    const bool changed = announcer().has_news() || peer_->last_tick() != saved_tick_ ||
                         peer_->counters().epochs != saved_epochs_;
    if (!peer_->must_save() && !(changed && pace_.due())) return false;
    pace_.time([this] { save(); });
    return true;
  }

  /// Alerts are saved before they are written and again after, so that a kill loses none, and repeats one
  /// only if it comes between the two.
  void save() {
    if (!folder_) return outlet_.flush();
    const SavedCoordinator state = peer_->state();
    write(state);
    const bool had_news = announcer().has_news();
    outlet_.flush();
    if (had_news) write(state);
    peer_->saved(state, steady_now());
    saved_tick_ = peer_->last_tick();
    saved_epochs_ = peer_->counters().epochs;
    last_save_ = time_now();
  }

  void write(const SavedCoordinator& state) {
    Checkpoint checkpoint;
    checkpoint.progress = state.progress;
    checkpoint.announcements = announcer().announcements();
    checkpoint.sites = state.sites;
    checkpoint.ending = state.ending;
    folder_->save(checkpoint, {});
  }

  [[nodiscard]] PeerResult result() const {
    PeerResult result = network_result(channel_, peer_->counters());
    EngineStats& stats = result.run.engine = peer_->stats();
    stats.fired = announcer().fired();
    stats.resolved = announcer().resolved();
    stats.silent_nodes.clear();  // their names are at the sites
    return result;
  }

  const CoordinatorJob& job_;
  Outlet outlet_;
  Channel channel_;
  Waiter waiter_{{}};
  std::optional<StateFolder> folder_;
  std::optional<CoordinatorPeer> peer_;
  std::optional<RollCall> roll_call_;
  bool last_reload_failed_ = false;
  Time next_look_ = 0;

  SavePace pace_;
  Time saved_tick_ = long_ago;
  std::uint64_t saved_epochs_ = 0;
  Time last_save_ = long_ago;
};

}  // namespace

PeerResult run_coordinator(const RuleSet& rules, const CoordinatorJob& job) {
  catch_signals();
  return timed_peer(job.threads, [&] { return CoordinatorProcess(rules, job).run(); });
}

}  // namespace cbmon
