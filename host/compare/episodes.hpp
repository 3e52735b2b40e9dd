#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cbmon/alert.hpp"

namespace cbmon {

/// How a protocol's alerts fell short of the true ones.
struct Shortfall {
  std::uint64_t missed = 0;  ///< it never fired while the true alert did
  std::uint64_t late = 0;    ///< it fired, but at a later tick
};

/// When each condition was firing.
class Episodes {
 public:
  /// Takes the alerts in output order.
  void add(const Alert& alert);

  [[nodiscard]] Shortfall against(const Episodes& truth) const;

 private:
  struct Episode {
    std::int64_t start;
    std::int64_t end;  ///< the tick at which it resolved
  };

  std::map<std::tuple<std::size_t, std::string, std::string>, std::vector<Episode>> by_condition_;
};

}  // namespace cbmon
