#include "host/numeric/images.hpp"

namespace cbmon::numeric {

RecordImage::RecordImage(const Feed& feed, const SiteMap& sites, Credit credit)
    : sites_(sites),
      length_(feed.longest_window().length),
      credit_(std::move(credit)),
      summer_(feed.ensemble(), sites) {}

void RecordImage::take(const Forwarded& message) {
  Node& node = node_of(message);
  if (message.sum) {
    // The sum does not say which records left, so none is known by itself from here on.
    scratch_.clear();
    pop(node, node.known.size(), scratch_);
    node.summed += summer_.of(scratch_);
    node.summed += *message.sum;
    return credit_(0, *message.sum, 1);
  }
  if (message.added.size() == length_) drop_summed(node);
  if (!message.leaving.empty()) {
    node.summed.add(summer_.of(message.leaving), -1);
    left_.append(message.leaving, 0, message.leaving.size());
  }
  added_.append(message.added, 0, message.added.size());
  node.known.push(message.added, 0, message.added.size());
  pop(node, node.known.size() - std::min(node.known.size(), length_) + message.aged, left_);
}

void RecordImage::take_digest(const Forwarded& message, std::size_t older, Summed summed) {
  Node& node = node_of(message);
  expect(older <= node.known.size() && older + message.added.size() <= length_,
         "a window has too many records");
  const std::size_t gone = node.known.size() - older;
  if (summed == Summed::follows_from_drift) {
    scratch_.clear();
    pop(node, gone, scratch_);
    node.summed += summer_.of(scratch_);
    node.summed += *message.sum;
    node.summed.add(summer_.of(message.added), -1);
    credit_(0, *message.sum, 1);
  } else {
    if (summed == Summed::none) drop_summed(node);
    pop(node, gone, left_);
    added_.append(message.added, 0, message.added.size());
  }
  node.known.push(message.added, 0, message.added.size());
}

void RecordImage::settle() {
  if (!added_.empty()) credit_(0, summer_.of(added_), 1);
  if (!left_.empty()) credit_(0, summer_.of(left_), -1);
  added_.clear();
  left_.clear();
}

RecordImage::Node& RecordImage::node_of(const Forwarded& message) {
  nodes_.resize(sites_.nodes());
  return nodes_[message.node];
}

void RecordImage::pop(Node& node, std::size_t count, Records& to) {
  expect(count <= node.known.size(), "more records leave a window than it has");
  if (count == 0) return;
  to.append(node.known.records(), node.known.first(), node.known.first() + count);
  node.known.pop(count);
}

void RecordImage::drop_summed(Node& node) {
  if (node.summed.moments.size() != 0) credit_(0, std::exchange(node.summed, {}), -1);
}

}  // namespace cbmon::numeric
