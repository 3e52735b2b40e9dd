#pragma once

#include <cstdint>
#include <string_view>

namespace cbmon {

/// One of several monitors that split the conditions among them.
struct Shard {
  std::uint32_t index = 0;  ///< from 0, below `count`
  std::uint32_t count = 1;

  friend bool operator==(const Shard&, const Shard&) = default;
};

inline constexpr std::uint32_t max_shards = 1024;

/// Reads `I/N` as users type it: I is from 1 to N, and 0 means N. Throws UsageError.
[[nodiscard]] Shard parse_shard(std::string_view text);

}  // namespace cbmon
