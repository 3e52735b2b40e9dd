#pragma once

#include <memory>

#include "host/pairs/plan.hpp"
#include "host/protocol/group.hpp"

namespace cbmon::auto_pairs {

/// `auto` for one feed of keyword pairs, which docs/protocol.md describes; or null if the feed can only be
/// forwarded.
[[nodiscard]] std::unique_ptr<Group> make_group(Run& run, const std::shared_ptr<const PairFeed>& feed);

}  // namespace cbmon::auto_pairs
