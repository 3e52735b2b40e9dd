#include "host/auto_pairs/backoff.hpp"

#include <algorithm>

#include "host/auto_pairs/terms.hpp"

namespace cbmon::auto_pairs {
namespace {

constexpr std::size_t reviews_an_epoch = 32;
constexpr std::uint32_t longest_pause = 63;
constexpr std::uint8_t most_failures = 16;

}  // namespace

std::uint64_t Backoff::cushion(std::uint32_t node) const { return least_cushion << failures_[node]; }

void Backoff::note_broke(std::uint32_t node) {
  if (failures_[node] < most_failures) ++failures_[node];
}

void Backoff::note_review(std::size_t withholding) {
  node_reviews_ += withholding;
  if (++reviews_ < reviews_an_epoch) return;
  end_epoch();
  reviews_ = node_reviews_ = catch_ups_ = 0;
}

void Backoff::end_epoch() {
  if (paused()) {
    --paused_for_;
  } else if (node_reviews_ < catch_ups_ * reviews_an_epoch) {
    // On average a node withheld for less than an epoch.
    paused_for_ = next_pause_;
    next_pause_ = std::min(2 * next_pause_ + 1, longest_pause);
  } else if (catch_ups_ == 0) {
    next_pause_ /= 2;
    for (std::uint8_t& failures : failures_) {
      if (failures != 0) --failures;
    }
  }
}

}  // namespace cbmon::auto_pairs
