#pragma once

#include <functional>
#include <map>
#include <random>
#include <string>

#include "host/cluster/link.hpp"
#include "host/window/tick.hpp"
#include "host/wire/bytes.hpp"

namespace cbmon::testing {

/// All the chance in a simulation. It gives the same draws with every standard library.
class Luck {
 public:
  explicit Luck(std::uint32_t seed) : random_(seed) {}

  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }
  bool chance(double probability) { return static_cast<double>(random_()) < probability * 0x1p64; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }

 private:
  std::mt19937_64 random_;
};

struct Packet {
  bool upward = false;  ///< from the site to the coordinator
  std::string site;
  std::uint32_t shard = 0;
  Payload bytes;
};

/// What happens to messages. All but `jitter` are chances for each.
struct Weather {
  double loss = 0;
  double repeat = 0;
  double damage = 0;
  double long_delay = 0;  ///< of up to three seconds
  double outage = 0;      ///< that all messages are lost, for as long
  Time jitter = 0;        ///< the most that a usual message is delayed by
};

/// A broker. With no weather, each message takes a millisecond.
class Network {
 public:
  explicit Network(Luck& luck) : luck_(luck) {}

  void send(Packet packet, Time now);
  /// When the next packet arrives, or `never`.
  [[nodiscard]] Time due() const { return on_the_way_.empty() ? never : on_the_way_.begin()->first; }
  Packet take() { return std::move(on_the_way_.extract(on_the_way_.begin()).mapped()); }

  Weather weather;
  /// Sees each packet first, may change it, and returns whether it goes on.
  std::function<bool(Packet&)> filter;
  Volume sent;
  std::size_t largest = 0;

 private:
  void deliver(Packet packet, Time now);

  Luck& luck_;
  std::multimap<Time, Packet> on_the_way_;
  Time down_until_ = 0;
};

}  // namespace cbmon::testing
