#pragma once

#include <cstdint>
#include <string_view>

namespace cbmon {

/// One of several monitors that split the conditions among them. Each text has a *lot*. A numeric rule goes
/// by that of its name, and a pair by those of its two words, so a condition stays with its shard whatever
/// else the rules hold and whichever protocol runs them.
struct Shard {
  std::uint32_t index = 0;  ///< from 0, below `count`
  std::uint32_t count = 1;

  /// Below `count`. It is the same on every machine and in every release.
  [[nodiscard]] std::uint32_t lot_of(std::string_view text) const;
  /// The lot that makes a pair with this one the shard's.
  [[nodiscard]] std::uint32_t partner_of(std::uint32_t lot) const { return (count + index - lot) % count; }
  [[nodiscard]] bool has(std::uint32_t lot, std::uint32_t other_lot = 0) const {
    return other_lot == partner_of(lot);
  }

  friend bool operator==(const Shard&, const Shard&) = default;
};

inline constexpr std::uint32_t max_shards = 1024;

/// Reads `I/N` as users type it: I is from 1 to N, and 0 means N. Throws UsageError.
[[nodiscard]] Shard parse_shard(std::string_view text);

}  // namespace cbmon
