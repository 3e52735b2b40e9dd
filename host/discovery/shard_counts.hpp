#pragma once

#include <memory>

#include "host/core/shard.hpp"
#include "host/core/spelling.hpp"
#include "kernels/sparse/counts.hpp"

namespace cbmon {

/// Wraps `counts` so that they are given only the pairs of one shard. `spelling` must know each word of a
/// batch that is applied, be it added or expired.
[[nodiscard]] std::unique_ptr<SparseCounts> keep_to_shard(std::unique_ptr<SparseCounts> counts, Shard shard,
                                                          Spelling spelling);

}  // namespace cbmon
