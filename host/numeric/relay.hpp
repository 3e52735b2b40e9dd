#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "host/numeric/feed.hpp"
#include "host/numeric/pool.hpp"
#include "host/window/pane_window.hpp"

namespace cbmon::numeric {

/// The coordinator's sums for one feed: those of each view, from the sums of the messages. It
/// expires a window in time by itself.
class Relay {
 public:
  /// `feed` must outlive the relay.
  explicit Relay(const Feed& feed);

  /// Takes the sum of a tick's messages, or null.
  void advance(const Tick& tick, const std::shared_ptr<const Tally>& change);

  /// Or, from a caller that expires the windows itself: adds `sign` times `change` to one view.
  void add(std::size_t view, const Tally& change, int sign) {
    views_[view].pool.add(change, sign);
    views_[view].changed = true;
  }

  [[nodiscard]] const Pool& pool(std::size_t view) const { return views_[view].pool; }
  /// Whether it changed since this was last asked.
  [[nodiscard]] bool take_changed(std::size_t view) { return std::exchange(views_[view].changed, false); }
  [[nodiscard]] Time next_event() const;

 private:
  struct View {
    Pool pool;
    std::optional<PaneWindow<Tally>> panes;
    bool changed = false;
  };

  std::vector<View> views_;
};

}  // namespace cbmon::numeric
