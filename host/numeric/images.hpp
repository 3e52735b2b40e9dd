#pragma once

// The nodes' windows as a coordinator that runs apart has been told of them.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "host/numeric/feed.hpp"
#include "host/numeric/holders.hpp"
#include "host/numeric/messages.hpp"
#include "host/numeric/record_queue.hpp"
#include "host/numeric/summer.hpp"
#include "host/window/tick.hpp"

namespace cbmon::numeric {

/// A message of `forward`, decoded.
struct Forwarded {
  std::uint32_t node = 0;
  std::optional<Tally> sum;  ///< if it has one, it has nothing else
  Records added;
  Records leaving;
  std::size_t aged = 0;
};

/// Takes `sign` times a change of one view's sums.
using Credit = std::function<void(std::size_t view, const Tally& change, int sign)>;

/// Windows in records. Of each node it holds the newest records one by one, and the others as a sum.
class RecordImage {
 public:
  /// `feed` and `sites` must outlive the image.
  RecordImage(const Feed& feed, const SiteMap& sites, Credit credit);

  void take(const Forwarded& message);
  /// Takes a digest: the `older` newest of the records that it holds stay, and those of `message` join them.
  /// `message.sum` is the node's drift, if `summed` needs it.
  void take_digest(const Forwarded& message, std::size_t older, Summed summed);
  /// Credits all that it took since the last call.
  void settle();

 private:
  struct Node {
    RecordQueue known;
    Tally summed;
  };

  Node& node_of(const Forwarded& message);
  void pop(Node& node, std::size_t count, Records& to);
  void drop_summed(Node& node);

  const SiteMap& sites_;
  std::size_t length_;
  Credit credit_;
  Summer summer_;
  std::vector<Node> nodes_;
  Records added_;  // since `settle`
  Records left_;
  Records scratch_;
};

/// Windows in time. They move by themselves, but for those of holders, which stand still until they catch up.
class TimeImage {
 public:
  /// `feed` and `sites` must outlive the image.
  TimeImage(const Feed& feed, const SiteMap& sites, Time tick_length, Credit credit);

  /// Takes a message that was written `ticks_ago`, for the next `advance`.
  void take(const Forwarded& message, std::uint64_t ticks_ago);
  /// Credits what it took and what expires, at all nodes but the holders that did not catch up.
  void advance(Time at, const Holders& holders, std::span<const CatchUp> catch_ups);

  [[nodiscard]] Time next_event() const;

 private:
  /// The messages of one tick.
  struct Pane {
    Records records;
    std::vector<std::pair<std::uint32_t, Tally>> sums;  // with their nodes
  };

  struct View {
    Time length = 0;
    std::optional<Time> expired_through;     // the tick of the last pane that may have left it
    std::map<std::uint32_t, Tally> overdue;  // what has left the windows of holders
  };

  using Panes = std::map<Time, Pane>;

  [[nodiscard]] Panes::const_iterator oldest_in(const View& view) const;
  void expire(std::size_t view, const Pane& pane, const Holders& holders);
  void admit(Time at, Time written_at, Pane& pane);

  Time tick_length_;
  Credit credit_;
  Summer summer_;
  std::vector<View> views_;
  Panes panes_;
  std::map<std::uint64_t, Pane> taken_;  // by the ticks since they were written
};

}  // namespace cbmon::numeric
