#include "host/wire/packed_counts.hpp"

#include <gtest/gtest.h>

#include <random>

namespace cbmon {
namespace {

/// Reads fewer than 128 packed counts.
class Unpacker {
 public:
  explicit Unpacker(const std::vector<std::uint8_t>& bytes) : bytes_(bytes) {}

  std::vector<Count> counts(Signs signs) {
    std::vector<Count> counts(bytes_.at(0));
    if (counts.empty()) return counts;
    const int gap_order = static_cast<int>(bits(4));
    const int magnitude_order = static_cast<int>(bits(4));
    std::uint32_t next = 0;
    for (Count& count : counts) {
      count.counter = next + golomb(gap_order);
      const bool negative = signs == Signs::both && bits(1) == 1;
      count.change = static_cast<std::int32_t>(golomb(magnitude_order) + 1) * (negative ? -1 : 1);
      next = count.counter + 1;
    }
    return counts;
  }

  [[nodiscard]] std::size_t bytes_read() const { return (place_ + 7) / 8; }

 private:
  std::uint64_t bits(int width) {
    std::uint64_t value = 0;
    for (; width > 0; --width, ++place_) value = 2 * value + (bytes_.at(place_ / 8) >> place_ % 8 & 1);
    return value;
  }

  std::uint32_t golomb(int order) {
    int width = order;
    while (bits(1) == 0) ++width;
    return static_cast<std::uint32_t>((std::uint64_t{1} << width) + bits(width) -
                                      (std::uint64_t{1} << order));
  }

  const std::vector<std::uint8_t>& bytes_;
  std::size_t place_ = 8;
};

TEST(PackedCounts, CanBeReadBackAndHaveTheCountedSize) {
  std::mt19937 random(1);
  const auto up_to_bits = [&](std::uint32_t bits) {
    return static_cast<std::uint32_t>(random() % (1U << bits));
  };
  for (std::uint32_t trial = 0; trial < 2000; ++trial) {
    const Signs signs = trial % 2 == 0 ? Signs::positive : Signs::both;
    std::vector<Count> counts(random() % 100);
    std::uint32_t next = 0;
    for (Count& count : counts) {
      count.counter = next + up_to_bits(trial % 23);
      count.change = static_cast<std::int32_t>(1 + up_to_bits(trial % 31));
      if (signs == Signs::both && random() % 2 == 0) count.change = -count.change;
      next = count.counter + 1;
    }
    ByteWriter written;
    put_packed_counts(written, counts, signs);
    ByteCounter counted;
    put_packed_counts(counted, counts, signs);
    ASSERT_EQ(counted.bytes, written.bytes.size());

    Unpacker unpacker(written.bytes);
    ASSERT_EQ(unpacker.counts(signs), counts);
    ASSERT_EQ(unpacker.bytes_read(), written.bytes.size());
  }
}

}  // namespace
}  // namespace cbmon
