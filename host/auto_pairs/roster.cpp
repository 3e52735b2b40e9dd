#include "host/auto_pairs/roster.hpp"

#include <algorithm>
#include <utility>

namespace cbmon::auto_pairs {
namespace {

/// What is left of the past after a review.
constexpr double memory = 1 - 1.0 / 32;

/// About what a tick with a poll costs a withholding node: a report, an order and a reply.
constexpr double busy_tick_bytes = 3 * header_bytes;

}  // namespace

bool Roster::withholds(std::uint32_t node) const {
  return std::binary_search(withholding_.begin(), withholding_.end(), node);
}

void Roster::add(std::uint32_t node) {
  withholding_.insert(std::lower_bound(withholding_.begin(), withholding_.end(), node), node);
  if (forwarded_[node] == 0) return;
  typical_rate_ = forwarded_[node] / std::max(ticks_, 1.0);
  all_forwarded_ -= std::exchange(forwarded_[node], 0);
}

void Roster::remove(std::uint32_t node) {
  std::erase(withholding_, node);
  // It counts as a typical forwarding node until its own traffic says otherwise.
  const double assumed = typical_rate_.value_or(0) * ticks_;
  forwarded_[node] += assumed;
  all_forwarded_ += assumed;
}

void Roster::note_reports(const Reports& reports) {
  messages_ += reports.reports.size();
  if (!withholding_.empty()) {
    overhead_ +=
        static_cast<double>(header_bytes * reports.reports.size()) / static_cast<double>(withholding_.size());
  }
  for (const Report& report : reports.reports) {
    for (const std::vector<Count>& changes : report.changes) entries_ += changes.size();
  }
  if (!reports.forwarded) return;
  const Panes& panes = *reports.forwarded;
  messages_ += panes.size();
  entries_ += panes.counts.size();
  for (std::size_t pane = 0; pane < panes.size(); ++pane) {
    const std::uint32_t node = panes.node[pane];
    const auto bytes = static_cast<double>(terms_.forward_bytes(node, panes.bytes[pane]));
    forwarded_[node] += bytes;
    all_forwarded_ += bytes;
  }
}

void Roster::note_tick(bool alarmed, bool busy) {
  ticks_ += 1;
  alarms_ += alarmed ? 1 : 0;
  busy_ticks_ += busy ? 1 : 0;
}

bool Roster::begin_review(std::size_t listed) {
  if (2 * messages_ < forwarded_.size() || entries_ < listed) return false;
  messages_ = entries_ = 0;
  for (double& bytes : forwarded_) bytes *= memory;
  for (double* sum : {&all_forwarded_, &overhead_, &ticks_, &alarms_, &busy_ticks_}) *sum *= memory;
  return true;
}

Credit Roster::reserve() const {
  const double rounds = std::min(busy_ticks_, 2.0);
  return price_of(static_cast<std::uint64_t>(rounds * busy_tick_bytes) * withholding_.size());
}

double Roster::budget(std::size_t withholding) const {
  return header_bytes / 2.0 * static_cast<double>(withholding) * alarms_;
}

std::vector<std::uint32_t> Roster::candidates() const {
  // Withholding has costs that do not depend on the size of a node, and a small one could not save them.
  const double least = std::max(busy_tick_bytes * busy_ticks_, 2 * overhead_);
  std::vector<std::uint32_t> nodes;
  for (std::uint32_t node = 0; node < std::min<std::size_t>(forwarded_.size(), terms_.node_limit); ++node) {
    if (forwarded_[node] > least) nodes.push_back(node);
  }
  std::stable_sort(nodes.begin(), nodes.end(),
                   [&](std::uint32_t x, std::uint32_t y) { return forwarded_[x] > forwarded_[y]; });

  double rest = all_forwarded_;
  std::size_t chosen = 0;
  for (; chosen < nodes.size(); ++chosen) {
    const double bytes = forwarded_[nodes[chosen]];
    if (rest - bytes / 2 < budget(withholding_.size() + chosen)) break;
    rest -= bytes;
  }
  nodes.resize(chosen);
  return nodes;
}

bool Roster::needs_forwarder() const {
  return typical_rate_ && all_forwarded_ + *typical_rate_ * ticks_ < budget(withholding_.size()) / 2;
}

}  // namespace cbmon::auto_pairs
