#include "host/wire/encoding.hpp"

#include <gtest/gtest.h>

#include <random>

#include "host/wire/cell_lists.hpp"

namespace cbmon {
namespace {

/// Reads the encodings back, to show that the counted bytes carry all that the coordinator uses.
class Decoder {
 public:
  explicit Decoder(const ByteWriter& writer) : bytes_(writer.bytes) {}

  std::uint32_t number() {
    std::uint32_t value = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint8_t byte = bytes_.at(at_++);
      value |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
  }

  std::vector<std::uint32_t> keywords() {
    std::vector<std::uint32_t> ids;
    std::uint32_t last = 0;
    for (std::uint32_t code = number(); code != 0; code = code % 2 == 1 ? number() : 0) {
      last += code / 2;
      ids.push_back(last - 1);
    }
    return ids;
  }

  std::vector<Count> counts(Signs signs) {
    std::vector<Count> counts(number());
    std::uint32_t next = 0;
    for (Count& count : counts) {
      const std::uint32_t code = number();
      const auto magnitude = static_cast<std::int32_t>(code % 2 == 1 ? number() + 2 : 1);
      const bool negative = signs == Signs::both && code / 2 % 2 == 1;
      count = {next + code / (signs == Signs::both ? 4 : 2), negative ? -magnitude : magnitude};
      next = count.counter + 1;
    }
    return counts;
  }

  [[nodiscard]] bool done() const { return at_ == bytes_.size(); }

 private:
  std::vector<std::uint8_t> bytes_;
  std::size_t at_ = 0;
};

TEST(Encoding, CountsTheBytesThatItWritesAndLosesNothing) {
  std::mt19937 random(5);
  const auto any = [&] { return static_cast<std::uint32_t>(random() % (2U << random() % 22)); };
  for (int trial = 0; trial < 2000; ++trial) {
    const Signs signs = trial % 2 == 0 ? Signs::positive : Signs::both;
    std::vector<std::uint32_t> ids;
    std::vector<Count> counts;
    for (std::uint32_t id = any(); ids.size() < trial % 7U; id += 1 + any()) {
      ids.push_back(id);
      counts.push_back(
          {id, static_cast<std::int32_t>(1 + any()) * (signs == Signs::both && any() % 2 == 0 ? -1 : 1)});
    }
    ByteWriter writer;
    ByteCounter counter;
    put_keywords(writer, ids);
    put_keywords(counter, ids);
    put_counts(writer, counts, signs);
    put_counts(counter, counts, signs);
    ASSERT_EQ(counter.bytes, writer.bytes.size());

    Decoder decoder(writer);
    ASSERT_EQ(decoder.keywords(), ids);
    ASSERT_EQ(decoder.counts(signs), counts);
    ASSERT_TRUE(decoder.done());
  }
}

TEST(Traffic, BundlesARoundIntoOneMessageANode) {
  Traffic traffic;
  traffic.set_nodes(3);
  CellLists().charge(traffic, 3, CellLists::Shape::list, {{{0, 2}, {200, 2}}},
                     [](ByteCounter& out, std::size_t) { out.bytes += 4; });
  traffic.add_section(2, 10);
  EXPECT_EQ(traffic.end_round(), 1U);
  EXPECT_EQ(traffic.bytes(), 16 + (1 + 1 + 4 + 2 + 4 + 1) + (1 + 10U));

  const std::uint64_t before = traffic.bytes();
  traffic.add_section_for_all(5);
  traffic.add_section(0, 1);
  EXPECT_EQ(traffic.end_round(), 3U);
  EXPECT_EQ(traffic.bytes() - before, 3 * (16 + 1 + 5) + 2U);
  EXPECT_EQ(traffic.end_round(), 0U);
}

}  // namespace
}  // namespace cbmon
