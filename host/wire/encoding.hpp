#pragma once

// The encodings that all protocols share. Each is written once, over an output that either keeps the
// bytes or only counts them, so that a counted size is the size of the real message.

#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "host/wire/bytes.hpp"

namespace cbmon {

/// A change of one counter. Counters are below 2^30.
struct Count {
  std::uint32_t counter = 0;
  std::int32_t change = 0;

  friend bool operator==(const Count&, const Count&) = default;
};

/// Ascending, distinct ids: how many, then the gaps.
template <class Out>
void put_ids(Out& out, std::span<const std::uint32_t> ids) {
  out.put(static_cast<std::uint32_t>(ids.size()));
  std::uint32_t next = 0;
  for (const std::uint32_t id : ids) {
    out.put(id - next);
    next = id + 1;
  }
}

/// Appends them. They must be below `limit`.
void get_ids(ByteReader& in, std::uint32_t limit, std::vector<std::uint32_t>& ids);

/// One record's ascending keywords. Each gap carries a bit that says whether more follow; a record
/// without keywords is one 0.
template <class Out>
void put_keywords(Out& out, std::span<const std::uint32_t> keywords) {
  if (keywords.empty()) out.put(0U);
  std::uint32_t last = 0;
  for (std::size_t i = 0; i < keywords.size(); ++i) {
    out.put(2 * (keywords[i] + 1 - last) + (i + 1 < keywords.size() ? 1U : 0U));
    last = keywords[i] + 1;
  }
}

/// Appends them. They must be below `limit`.
void get_keywords(ByteReader& in, std::uint32_t limit, std::vector<std::uint32_t>& keywords);

enum class Signs : std::uint8_t { positive, both };

/// Non-zero changes of ascending counters: how many, then the gaps. A gap carries the sign, if there
/// may be one, and a bit that says whether a magnitude above 1 follows.
template <class Out>
void put_counts(Out& out, std::span<const Count> counts, Signs signs) {
  out.put(static_cast<std::uint32_t>(counts.size()));
  std::uint32_t next = 0;
  for (const auto& [counter, change] : counts) {
    const std::uint32_t gap = counter - next;
    const std::uint32_t code = signs == Signs::both ? 2 * gap + (change < 0 ? 1U : 0U) : gap;
    const auto magnitude = static_cast<std::uint32_t>(std::abs(change));
    out.put(2 * code + (magnitude > 1 ? 1U : 0U));
    if (magnitude > 1) out.put(magnitude - 2);
    next = counter + 1;
  }
}

/// Appends them. The counters must be below `limit`.
void get_counts(ByteReader& in, std::uint32_t limit, Signs signs, std::vector<Count>& counts);

}  // namespace cbmon
