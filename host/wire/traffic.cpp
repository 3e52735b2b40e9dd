#include "host/wire/traffic.hpp"

#include <utility>

namespace cbmon {

void Traffic::set_nodes(std::uint32_t nodes) {
  payload_.resize(nodes);
  node_bytes_.resize(nodes);
}

std::uint64_t Traffic::send_bundle() {
  ++messages_;
  bytes_ += header_bytes + std::exchange(for_all_, 0);
  for (const std::uint32_t node : open_) bytes_ += std::exchange(payload_[node], 0);
  open_.clear();
  return 1;
}

std::uint64_t Traffic::send() {
  if (bundled_) return send_bundle();
  const std::uint64_t before = messages_;
  const auto send_to = [&](std::uint32_t node) {
    const std::uint64_t size = header_bytes + for_all_ + std::exchange(payload_[node], 0);
    ++messages_;
    bytes_ += size;
    node_bytes_[node] += size;
  };
  if (for_all_ != 0) {
    for (std::uint32_t node = 0; node < payload_.size(); ++node) send_to(node);
  } else {
    for (const std::uint32_t node : open_) send_to(node);
  }
  open_.clear();
  for_all_ = 0;
  return messages_ - before;
}

}  // namespace cbmon
