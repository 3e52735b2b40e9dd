#pragma once

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "host/discovery/co_occurrences.hpp"
#include "host/discovery/postings.hpp"
#include "host/pairs/verdict.hpp"
#include "host/protocol/group.hpp"
#include "host/window/selection.hpp"
#include "host/window/window.hpp"

namespace cbmon {

/// Whether a rule's comparison can hold only for pairs that occur together.
[[nodiscard]] bool needs_co_occurrence(const Rule& rule);

/// The coordinator of one such `all_pairs` rule, over forwarded records. It looks only at pairs that occur
/// together often enough to start an alert, and at those whose alert is not over.
class PairSearch {
 public:
  PairSearch(Run& run, std::size_t rule);

  void advance(const Tick& tick);
  [[nodiscard]] Time next_event() const;

 private:
  template <class Counts>
  struct Period {
    Window window;
    Counts counts;
  };

  struct Watch {
    AlertState state;
    std::uint32_t holders = 0;
    std::optional<std::uint32_t> holders_version;  ///< of the pair's count, when `holders` was counted
    std::unique_ptr<Postings::Joint> before;       ///< once it has been asked for
  };

  /// A pair that is not firing, and whose comparison holds.
  struct Starter {
    KeywordPair pair;
    Watch* watch;
    std::uint32_t version;  ///< of its count
    PairFacts facts;        ///< with enough holders, until they are counted
  };

  /// They report the pairs whose count reaches `notable`.
  CoOccurrences make_counts(std::uint64_t notable);
  /// Shows its states to Run::alerts, and takes those of an earlier run.
  void enrol();
  /// Follows the windows, both at once if that pays.
  void count_periods(std::size_t new_words);
  void decide_all(const Tick& tick);
  void read_before();
  void read_holders(const Tick& tick);
  void settle(KeywordPair pair, AlertState& state, bool holds, const Tick& tick, const PairTable& table);
  void announce(KeywordPair pair, const AlertState& state, const Tick& tick, PairTable table);
  [[nodiscard]] bool any_pair_defined() const;

  Run& run_;
  std::size_t index_;
  const Rule& rule_;
  const PairSet& set_;
  std::int64_t least_;
  Selection selection_;
  std::vector<std::uint32_t> listed_at_;  ///< of each of the selection's keywords, if there is a list
  Period<CoOccurrences> now_;
  std::optional<Period<Postings>> before_;

  boost::unordered_flat_map<KeywordPair, Watch> watched_;
  std::vector<KeywordPair> risen_;
  std::vector<KeywordPair> pairs_;  ///< to be read
  std::vector<Starter> starters_;
  std::vector<KeywordPair> done_;  ///< idle, and no longer notable
  Time next_deadline_ = never;
};

}  // namespace cbmon
