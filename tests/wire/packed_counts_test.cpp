#include "host/wire/packed_counts.hpp"

#include <gtest/gtest.h>

#include <random>

namespace cbmon {
namespace {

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

    ByteReader in(written.bytes);
    std::vector<Count> read;
    get_packed_counts(in, next, signs, read);
    ASSERT_EQ(read, counts);
    ASSERT_TRUE(in.done());
  }
}

}  // namespace
}  // namespace cbmon
