#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "host/cluster/site_peer.hpp"
#include "host/sites/node.hpp"
#include "host/state/folder.hpp"

namespace cbmon {

/// A SitePeer with all that it is connected to but its inputs: NATS, the state folder and the status server.
class Site {
 public:
  /// `live` is whether the inputs may still grow. The rules and the job must outlive the site.
  Site(const RuleSet& rules, const NodeJob& job, bool live);

  [[nodiscard]] SitePeer& peer() { return *peer_; }
  void add(const Records& records, Vocabulary& vocabulary);

  /// Answers what has come, and says what is due. Returns how long it can be until the next call.
  std::chrono::milliseconds exchange();
  /// Becomes readable when something has come.
  [[nodiscard]] int descriptor() const { return channel_.broker().descriptor(); }

  [[nodiscard]] bool saves() const { return folder_.has_value(); }
  /// Whether the coordinators hear only of what has been saved.
  [[nodiscard]] bool writes_ahead() const { return write_ahead_; }
  /// Does nothing if there is no folder. `last` promises that nothing more will be read.
  void save(bool last);

  [[nodiscard]] PeerResult result() const;

  // For whoever reads the inputs to keep up.
  std::map<std::string, SavedInput> inputs;
  ReadSummary summary;

 private:
  void note_absent(Time now);
  void mind_refusal(Time now);
  void publish(Time now);

  const NodeJob& job_;
  bool live_;
  Channel channel_;
  std::optional<StateFolder> folder_;
  Board no_alerts_{0};
  std::optional<StatusServer> server_;
  bool write_ahead_ = false;
  std::uint32_t lineage_ = 0;
  std::optional<SitePeer> peer_;
  Time decided_before_ = long_ago;  ///< the last tick of earlier runs
  std::uint64_t stragglers_ = 0;    ///< records that it should have seen

  Refusal refusal_ = Refusal::none;
  Time refused_at_ = 0;
  Time next_roll_call_;
  std::set<std::uint32_t> absent_shards_;  ///< that the operator has been told of
  Time next_publication_ = 0;
};

}  // namespace cbmon
