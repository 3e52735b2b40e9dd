#include "tests/cluster/network.hpp"

#include <algorithm>

namespace cbmon::testing {
namespace {

constexpr Time longest_delay = 3000 * millisecond;

}  // namespace

void Network::send(Packet packet, Time now) {
  ++sent.messages;
  sent.bytes += packet.bytes.size();
  largest = std::max(largest, packet.bytes.size());
  if (filter && !filter(packet)) return;
  if (luck_.chance(weather.outage)) down_until_ = now + luck_.below(longest_delay);
  if (now < down_until_ || luck_.chance(weather.loss)) return;
  while (luck_.chance(weather.repeat)) deliver(packet, now);
  deliver(std::move(packet), now);
}

void Network::deliver(Packet packet, Time now) {
  if (luck_.chance(weather.damage)) {
    const std::int64_t place = luck_.below(std::ssize(packet.bytes));
    if (luck_.chance(0.5)) {
      packet.bytes.resize(place);
    } else {
      packet.bytes[place] ^= static_cast<std::uint8_t>(1 + luck_.below(255));
    }
  }
  const Time most = luck_.chance(weather.long_delay) ? longest_delay : weather.jitter;
  on_the_way_.emplace(now + millisecond + luck_.below(most + 1), std::move(packet));
}

}  // namespace cbmon::testing
