#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/cluster/site_peer.hpp"
#include "host/replay/named_dealer.hpp"
#include "host/replay/recorder.hpp"
#include "host/replay/tick_queue.hpp"

namespace cbmon::cluster {

/// How far a site's input has come.
struct InputFront {
  Time closed = long_ago;  ///< a tick
  bool ended = false;

  [[nodiscard]] bool covers(Time tick) const { return ended || (closed != long_ago && closed >= tick); }
};

/// A site's records, from those that a replay may need to those that it has read ahead.
class SiteStore {
 public:
  /// As SitePeer's. The rules and options must outlive it.
  SiteStore(const RuleSet& rules, const SiteOptions& options, const Progress& earlier,
            const History& history);

  /// Returns the records under the ids of the history.
  std::shared_ptr<const Records> add(Records records, Vocabulary& vocabulary);
  void close(Time time);
  void end();
  void saved() { vouched_ = read_; }
  /// Says that no replay will end before this tick.
  void raise_floor(Time tick);
  /// If it is worth it, forgets the words and nodes that are gone. That changes the ids, and it returns true.
  bool renew();

  /// What the tick `at` and the later ones see.
  [[nodiscard]] TickQueue records_from(Time at) const;

  [[nodiscard]] const InputFront& read() const { return read_; }
  /// The part of `read()` that coordinators may be told of.
  [[nodiscard]] const InputFront& vouched() const { return options_.write_ahead ? vouched_ : read_; }
  /// The latest tick that is closed or has a record, or `long_ago`.
  [[nodiscard]] Time last_tick() const { return last_tick_; }
  // As in Joined.
  [[nodiscard]] Time floor() const { return floor_; }
  [[nodiscard]] Time origin() const { return origin_; }
  [[nodiscard]] Time began() const { return began_; }
  /// Since the state was new.
  [[nodiscard]] std::uint64_t records() const { return records_; }

  [[nodiscard]] Progress progress() const;
  [[nodiscard]] const History& history() const { return recorder_.history(); }

 private:
  void note_ticks(const Records& records);
  [[nodiscard]] std::vector<std::uint8_t> needed_at(Time tick) const;

  const RuleSet& rules_;
  const SiteOptions& options_;
  Time every_;
  std::vector<std::string> identities_;
  NamedDealer dealer_;
  Recorder recorder_;
  std::uint64_t records_;
  InputFront read_;
  InputFront vouched_;
  Time last_tick_;
  Time floor_;
  Time origin_ = never;
  Time began_ = long_ago;
};

}  // namespace cbmon::cluster
