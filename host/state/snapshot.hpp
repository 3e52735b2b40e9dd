#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/core/records.hpp"

// All that a run needs in order to go on. None of it depends on the protocol or the back end.
//
// Where ticks are counted in records, a record's time is its number in the input, from 0.

namespace cbmon {

inline constexpr Time long_ago = std::numeric_limits<Time>::min();

/// What the ids and columns of some Records stand for.
struct HistoryNames {
  std::deque<std::string> nodes;
  std::deque<std::string> words;
  std::uint32_t keywords = 0;  ///< the first of the words, which rules name
  std::vector<std::string> numbers;
  std::vector<std::string> tests;
};

/// Records in input order.
struct Stretch {
  std::uint32_t generation = 0;  ///< of the rules that were in force
  std::shared_ptr<const Records> records;
};

/// The records that a window may still need.
struct History {
  HistoryNames names;
  std::vector<Stretch> stretches;
  std::uint64_t edition = 0;  ///< changes with anything but an addition at the end; not stored
};

/// A condition that is not idle, with the members of its AlertState.
struct SavedCondition {
  std::string a;  ///< with `b`, a pair's words
  std::string b;
  bool firing = false;
  bool holds = false;
  Time since = 0;
  Time deadline = 0;
};

struct SavedRule {
  std::string identity;
  std::uint32_t generation = 0;  ///< that brought it; it sees no record of an earlier one
  std::optional<Time> origin;    ///< where its first tick's period began
  std::vector<SavedCondition> conditions;
};

struct Progress {
  bool ticks_in_records = false;
  std::int64_t tick_length = 0;
  std::uint32_t generation = 0;  ///< counts the changes of the rules
  std::uint64_t records = 0;     ///< ever taken
  Time closed = long_ago;        ///< a tick; earlier records are late
  Time decided = long_ago;       ///< the last tick that will not be decided again
  std::vector<SavedRule> rules;
};

/// How far an input's records have come in time.
struct Front {
  Time latest = long_ago;    ///< that is believed
  std::uint32_t streak = 0;  ///< records in a row that were far ahead of it
  Time earliest_of_streak = 0;
  std::vector<Time> ahead;  ///< a heap of the times that are still beyond it, the earliest on top
};

struct SavedInput {
  std::uint64_t bytes = 0;  ///< as in InputPlace
  std::uint64_t line = 1;
  std::uint32_t head_size = 0;  ///< with its checksum, the start of the file, by which it is recognised
  std::uint32_t head_checksum = 0;
  Front front;
};

/// An alert as its readers know it.
struct FiringAlert {
  std::string rule;        ///< its identity; empty for a stalled input or a silent site
  std::string line;        ///< of JSON, that announced it
  Time started = 0;        ///< by the machine's clock
  std::string resolution;  ///< a line that is held back, if there is one
  Time held_until = 0;     ///< the tick that releases it
};

struct Announcements {
  std::map<std::string, FiringAlert> firing;
  Time hold_until = long_ago;  ///< resolutions up to this tick are held back
  std::string unsent;          ///< output that may not have been written
};

/// What a coordinator knows of a site.
struct SavedSite {
  bool retired = false;
  bool joined = false;               ///< whether a process has ever taken its seat
  std::uint32_t lineage = 0;         ///< as in SiteOptions, of the last process that was part of an epoch
  Time incomplete_until = long_ago;  ///< as in SiteStatus
};

struct Checkpoint {
  Progress progress;
  std::map<std::string, SavedInput> inputs;
  Announcements announcements;

  std::uint32_t lineage = 0;               ///< of a site that has saved all it read from a pipe
  std::map<std::string, SavedSite> sites;  ///< of a coordinator, as is `ending`
  bool ending = false;
};

struct Snapshot {
  std::string owner;  ///< the command that it is for; empty until the first save
  Checkpoint checkpoint;
  History history;
};

}  // namespace cbmon
