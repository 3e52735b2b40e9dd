#pragma once

#include <chrono>
#include <list>
#include <map>
#include <memory>
#include <string>

#include "host/live/left_out.hpp"
#include "host/live/live.hpp"
#include "host/live/live_input.hpp"
#include "host/live/waiter.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon {

/// An input, and where it stands.
struct Feed {
  Feed(const std::string& path, const std::string& node_name, bool follow, SavedInput& place, TimeGate gate);

  [[nodiscard]] Time quiet_for() const { return drained ? steady_now() - heard_at : 0; }

  std::string name;
  SavedInput& saved;
  LiveInput input;
  Time heard_at = steady_now();  ///< when it last had records
  bool drained = false;          ///< whether it had nothing when last asked
  bool ended = false;
  bool fields_checked = false;
};

/// Pipes and growing files as one stream, and the time that its records have reached.
class Feeds {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// Earlier records are late.
    [[nodiscard]] virtual Time closed() const = 0;
    /// The feed has read a batch, which may have no records. With it, all before `complete` have come.
    virtual void take(Feed& feed, Time front_before, Time complete) = 0;
  };

  /// Goes on from `places`, by the names of the inputs' nodes. All arguments must outlive it.
  Feeds(const RunOptions& run, const LiveOptions& live, std::map<std::string, SavedInput>& places,
        ReadSummary& summary, Listener& listener);

  /// Throws UsageError if the inputs lack what these rules need.
  void check(const RuleSet& rules) const;
  /// Comes before the first read. `rules` must last until the next call.
  void use(const RuleSet& rules);

  /// Reads from the input that is furthest behind, of those that have something. Returns false if none has.
  bool read_next();
  /// The same, but only from pipes.
  bool read_a_pipe();
  /// Sleeps until an input, or the `other` descriptor, may have more. Returns false at the time-out.
  bool wait(std::chrono::milliseconds time_out, int other = -1);
  /// Brings `places` up to date.
  void note_places();

  [[nodiscard]] const std::list<Feed>& all() const { return feeds_; }
  [[nodiscard]] bool ended() const;
  /// Since any input that has not ended had records.
  [[nodiscard]] Time quiet_for() const;
  /// The time before which all records have come, now that no input has anything to read.
  [[nodiscard]] Time complete() const;
  /// The latest time that is believed if no record follows, or `long_ago`.
  [[nodiscard]] Time last_time() const;
  /// Whether that was well behind the machine's clock when it came.
  [[nodiscard]] bool is_replay() const;
  /// As `complete`, if time is taken to go on from the last record by the machine's clock.
  [[nodiscard]] Time complete_by_clock() const;
  /// For a stream that has ended without a record. Throws UsageError if it had some that were left out.
  void require_a_record() const;

 private:
  bool read(Feed& feed);
  std::string admit(Front& front, Time time);
  void account(Feed& feed);
  [[nodiscard]] Time slowest_front(const Feed* except) const;

  bool ignore_node_;
  Time lateness_;
  ReadSummary& summary_;
  Listener& listener_;
  LeftOutLog left_out_;
  Waiter waiter_;
  std::unique_ptr<Grammar> grammar_;
  std::list<Feed> feeds_;
  Extent every_;
  Time trusted_step_ = 0;

  // During a read.
  Time closed_ = long_ago;
  Time others_ = never;  ///< the slowest front of the other inputs
  Time now_ = 0;
};

}  // namespace cbmon
