#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/cluster/link.hpp"
#include "host/engine/engine.hpp"
#include "host/state/snapshot.hpp"
#include "host/wire/bytes.hpp"

namespace cbmon {

/// All that a coordinator needs in order to go on.
struct SavedCoordinator {
  Progress progress;
  std::map<std::string, SavedSite> sites;
  bool ending = false;  ///< the last tick is decided, and some sites may have left
};

struct CoordinatorOptions {
  /// Joined with the sites of the saved state, where a retired one stays retired.
  std::vector<std::string> sites;
  EngineOptions engine;
  LinkOptions link;
  /// Whether a tick is durable only once `saved` says so. Sites keep what the durable tick's windows need.
  bool saves = false;
};

struct SiteStatus {
  enum class Trouble : std::uint8_t {
    none,
    silent,   ///< unheard for LinkOptions::silent_after
    behind,   ///< alive, but for that long its input has not reached a tick that another's has
    stalled,  ///< it says so of its input
  };

  std::string name;
  Trouble trouble = Trouble::none;
  Refusal refusal = Refusal::none;  ///< of a process of this name, if none has been heard and accepted since
  bool awaited = false;             ///< whether the coordinator is waiting for its answer
  Time heard_at = 0;                ///< by `now`; at first, when it began to be expected
  /// It has lost records. Up to this tick, a resolution may be due to that alone.
  Time incomplete_until = long_ago;
};

/// A coordinator's end of the links to its sites: it calls the ticks, and decides them.
class CoordinatorPeer {
 public:
  /// None of these may call the peer.
  struct Outputs {
    std::function<void(const std::string& site, ByteSpan message)> send;
    AlertHandler alert;
    /// A line for the operator, once for each event: a refusal, a restarted site, lost records. It may hold
    /// a name that came from the network.
    std::function<void(const std::string& text)> notice;
    /// Says, before any alert that it concerns, that SiteStatus::incomplete_until has moved to this tick.
    std::function<void(const std::string& site, Time until)> incomplete;
  };

  /// Goes on from a saved state, or an empty one. `rules` must outlive it. Throws UsageError if they, or the
  /// protocol, cannot run apart.
  CoordinatorPeer(const RuleSet& rules, CoordinatorOptions options, const SavedCoordinator& earlier,
                  Outputs outputs, Time now);
  ~CoordinatorPeer();
  CoordinatorPeer(const CoordinatorPeer&) = delete;
  CoordinatorPeer& operator=(const CoordinatorPeer&) = delete;

  // These two do the work, and may throw UsageError as CoordinatorHalf::step does.
  /// `site` must be a name that the network vouches for.
  void receive(std::string_view site, ByteSpan message, Time now);
  /// Sends what is due. Returns when to call again at the latest, or `never`. It is cheap until then.
  Time poll(Time now);
  void set_max_payload(std::size_t bytes);
  /// Tells the sites that one of those has thrown, so that they do not wait. Call nothing after it.
  void give_up();

  // From the next tick, the windows have all of the site's records, or none. Save before anything else is
  // received. They throw UsageError if there is nothing to change, or no site would be left.
  void add_site(const std::string& name, Time now);
  void retire_site(const std::string& name, Time now);

  /// As of the last tick whose alerts are out. It can be taken at any time.
  [[nodiscard]] SavedCoordinator state() const;
  /// Says that this state is on disk, and the alerts before it are written or saved with it.
  void saved(const SavedCoordinator& state, Time now);
  /// Whether the last tick is decided, and only `saved` is missing to let the sites go.
  [[nodiscard]] bool must_save() const;
  /// Whether it only waits for the sites' last word. It gives one up that is silent for a minute.
  [[nodiscard]] bool parting() const;
  /// Whether the sites have been let go. Save once more, so that the next start is not taken for this end.
  [[nodiscard]] bool finished() const;

  /// Or `long_ago`.
  [[nodiscard]] Time last_tick() const;
  /// Of each rule, as in SavedRule.
  [[nodiscard]] const std::vector<std::string>& identities() const;
  /// Those that are not retired, by name.
  [[nodiscard]] std::vector<SiteStatus> sites(Time now) const;
  [[nodiscard]] const LinkCounters& counters() const;
  /// With the traffic of replays. What only the sites know is there once it has finished, and but
  /// for `records` it is of the last epoch alone. The figures of `forward` are 0 unless they cover the whole
  /// run.
  [[nodiscard]] EngineStats stats() const;

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

}  // namespace cbmon
