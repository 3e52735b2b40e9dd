#include "host/auto_pairs/messages.hpp"

#include "host/auto_pairs/encoding.hpp"

namespace cbmon::auto_pairs {
namespace {

template <class... Parts>
std::uint64_t counted(const Parts&... parts) {
  ByteCounter out;
  put(out, parts...);
  return out.bytes;
}

void charge(Traffic& traffic, const std::vector<CatchUp>& catch_ups, const Terms& terms) {
  for (const CatchUp& catch_up : catch_ups) traffic.add_section(catch_up.node, size_of(catch_up, terms));
}

}  // namespace

std::uint64_t size_of(const Report& report) { return counted(report); }

std::uint64_t size_of(const Reply& reply) { return counted(reply); }

std::uint64_t size_of(const std::vector<WatchChanges>& views) { return counted(views); }

std::uint64_t size_of(const HeldPane& pane, const Terms& terms) { return counted(pane, terms); }

std::uint64_t size_of(const CatchUp& catch_up, const Terms& terms) { return counted(catch_up, terms); }

void charge(Traffic& traffic, const Reports& reports, const Terms& terms) {
  if (reports.forwarded) reports.forwarded->charge(traffic);
  for (const Report& report : reports.reports) traffic.add_section(report.node, size_of(report));
  charge(traffic, reports.catch_ups, terms);
}

void charge(Traffic& traffic, const Orders& orders) {
  const std::uint64_t change_bytes = size_of(orders.changes);
  const std::uint64_t list_bytes = size_of(orders.lists);
  for (const std::uint32_t node : orders.recalled) traffic.add_section(node, 0);
  for (const std::uint32_t node : orders.kept) traffic.add_section(node, change_bytes);
  for (const auto& [node, cushion] : orders.released)
    traffic.add_section(node, varint_size(cushion) + list_bytes);
}

void charge(Traffic& traffic, const Replies& replies, const Terms& terms) {
  for (const Reply& reply : replies.replies) traffic.add_section(reply.node, size_of(reply));
  charge(traffic, replies.catch_ups, terms);
}

}  // namespace cbmon::auto_pairs
