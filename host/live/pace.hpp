#pragma once

#include <algorithm>

#include "host/replay/ticks.hpp"

namespace cbmon {

/// When to save again: five times a second, and less often if that would take over 4% of the time.
class SavePace {
 public:
  [[nodiscard]] bool due() const { return steady_now() >= next_; }

  template <class Save>
  void time(const Save& save) {
    constexpr Time share_of_time = 25;
    const Time start = steady_now();
    save();
    next_ = steady_now() + std::max(one_second / 5, share_of_time * (steady_now() - start));
  }

 private:
  Time next_ = 0;
};

}  // namespace cbmon
