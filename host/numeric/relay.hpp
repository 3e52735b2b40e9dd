#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/numeric/feed.hpp"
#include "host/numeric/pool.hpp"
#include "host/window/pane_window.hpp"

namespace cbmon::numeric {

/// The coordinator's half of `forward` for one feed: the sums of each view, from the sums of the messages. It
/// expires a window in time by itself.
class Relay {
 public:
  /// `feed` must outlive the relay.
  explicit Relay(const Feed& feed);

  /// Takes the sum of a tick's messages, or null.
  void advance(const Tick& tick, const std::shared_ptr<const Tally>& change);

  [[nodiscard]] const Pool& pool(std::size_t view) const { return views_[view].pool; }
  /// Whether the last tick changed it.
  [[nodiscard]] bool changed(std::size_t view) const { return views_[view].changed; }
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
