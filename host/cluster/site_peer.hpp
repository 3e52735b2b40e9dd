#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/cluster/link.hpp"
#include "host/core/shard.hpp"
#include "host/engine/options.hpp"
#include "host/engine/stats.hpp"
#include "host/replay/recorder.hpp"
#include "host/rules/rules.hpp"
#include "host/wire/bytes.hpp"

namespace cbmon {

struct SiteOptions {
  std::string name;
  /// Its protocol, shard and spelling are ignored. Dealt nodes are named after the site.
  EngineOptions engine;
  LinkOptions link;
  std::optional<Protocol> protocol;  ///< to insist on; without it, the coordinator's is taken
  std::optional<Shard> shard;        ///< the only one to serve; without it, all are served
  /// Tells a coordinator whether records were lost. It is 0 if none can have been, as with files. For a
  /// pipe it is drawn at random, and kept only while the process goes on from all that was read before.
  std::uint32_t lineage = 0;
  /// Whether `close` and `end` count only from the next `saved`. For input that cannot be read again.
  bool write_ahead = false;
  /// The records to hold beyond the tick that is being decided.
  std::size_t read_ahead = 1 << 17;
};

struct AwaitedCoordinator {
  Shard shard;
  Time heard_at = long_ago;
};

/// A site's end of the links to its coordinators: it keeps the records, and answers calls.
class SitePeer {
 public:
  /// Sends a message to the coordinator of the shard with this index. It must not call the peer.
  using Send = std::function<void(std::uint32_t shard, ByteSpan message)>;

  /// Goes on from another's progress and history, or from empty ones. `rules` must outlive it. Throws
  /// UsageError if ticks are counted in records, or `earlier` was kept for rules that lack one of these.
  SitePeer(const RuleSet& rules, SiteOptions options, const Progress& earlier, const History& history,
           Send send);
  ~SitePeer();
  SitePeer(const SitePeer&) = delete;
  SitePeer& operator=(const SitePeer&) = delete;

  // The input. Call `poll` after any of these.
  /// Takes records in any order, none before `closed()`. It never refuses them for want of room.
  void add(Records records, Vocabulary& vocabulary);
  /// Says that all records before this time have come.
  void close(Time time);
  /// Says that all records have come. The site goes on answering until the others' have too.
  void end();
  /// Tells the coordinators that the input has stopped without an end, or has come back.
  void set_stalled(bool stalled);
  /// A tick. Earlier records are late.
  [[nodiscard]] Time closed() const;
  /// False while it has read far enough ahead. Input that can wait should.
  [[nodiscard]] bool wants_input() const;

  // The network. These two do the work of the site, and may throw what SiteHalf's constructor does.
  void receive(std::uint32_t shard, ByteSpan message, Time now);
  /// Sends what has become possible or due. Returns when to call again at the latest, or `never`.
  Time poll(Time now);
  void set_max_payload(std::size_t bytes);

  /// Whether every coordinator has ended the run, and no longer needs an answer.
  [[nodiscard]] bool finished() const;
  /// Why it is not working with some coordinator. It keeps trying, and this clears if it succeeds.
  [[nodiscard]] Refusal refusal() const;
  /// Those that have not ended the run.
  [[nodiscard]] std::vector<AwaitedCoordinator> awaited() const;

  // To be saved together, at any time, with the place in the input.
  [[nodiscard]] Progress progress() const;
  [[nodiscard]] const History& history() const;
  /// Says that those two, as they are now, are on disk.
  void saved();

  [[nodiscard]] const LinkCounters& counters() const;
  /// Of this site alone.
  [[nodiscard]] EngineStats stats() const;

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

}  // namespace cbmon
