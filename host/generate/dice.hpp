#pragma once

#include <cstdint>
#include <random>

namespace cbmon {

/// Seeded draws that are the same with every standard library, which its distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  /// From [0, count).
  std::uint64_t below(std::uint64_t count) {
    return static_cast<std::uint64_t>(static_cast<unsigned __int128>(random_()) * count >> 64);
  }
  /// From [0, 1).
  double unit() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

 private:
  std::mt19937_64 random_;
};

}  // namespace cbmon
