#pragma once

#include <optional>
#include <vector>

#include "host/numeric/encoding.hpp"
#include "host/protocol/group.hpp"
#include "host/wire/word_codes.hpp"

namespace cbmon {

/// The traffic of `naive`: a message for each record that some rule sees, holding what the rules read of
/// it. The coordinator then knows all that `forward` would have told it, and decides in the same way.
class NaiveMeter {
 public:
  explicit NaiveMeter(const Run& run);

  void observe(const Tick& tick);
  /// As Group::forget_words.
  void forget_words();
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

 private:
  [[nodiscard]] bool is_seen(const Records& records, std::size_t record) const;

  const RuleSet& rules_;
  std::optional<WordCodes> codes_;
  std::vector<Decimal> last_readings_;  ///< [node][field]
  Traffic traffic_;
};

}  // namespace cbmon
