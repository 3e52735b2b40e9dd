// The sizes that the protocols count are honest only if the bytes can be read back.

#include "host/numeric/encoding.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "tests/numeric/stream.hpp"

namespace cbmon::numeric {
namespace {

ByteWriter encoded(const std::vector<double>& readings) {
  ByteWriter out;
  Decimal last;
  for (const double reading : readings) put_reading(out, reading, last);
  return out;
}

TEST(NumericEncoding, ReadingsOfAnyKindComeBackAsTheyWere) {
  std::mt19937_64 random(1);
  std::vector<double> readings{0,         20.5, 21, NAN, -3e-7, 1e15, 5e-324, -1.7976931348623157e308,
                               0.1 + 0.2, 1200, 0};
  for (int i = 0; i < 5000; ++i) {
    const double value = std::normal_distribution<double>()(random) * std::pow(10, i / 50 % 30 - 12);
    readings.push_back(to_double(rounded_decimal(value, 1 + i / 7 % 17)));
  }
  const ByteWriter out = encoded(readings);
  ByteReader in(out.bytes);
  Decimal last;
  for (const double reading : readings) {
    const double read = get_reading(in, last);
    ASSERT_TRUE(read == reading || (std::isnan(read) && std::isnan(reading)))
        << reading << " became " << read;
  }
  EXPECT_TRUE(in.done());
}

TEST(NumericEncoding, ASmallChangeIsOneByteEvenAfterAnOddReading) {
  const std::size_t start = encoded({1013.2, 1.0 / 3, 1013.2}).bytes.size();
  EXPECT_EQ(encoded({1013.2, 1.0 / 3, 1013.2, 1013.4, 1012, 1015.1}).bytes.size(), start + 3);
  const std::size_t recovered = encoded({66.7316, 70, 61, 64}).bytes.size();
  EXPECT_EQ(encoded({66.7316, 70, 61, 64, 80, 59}).bytes.size(), recovered + 2);
}

TEST(NumericEncoding, SumsComeBackAsTheyWere) {
  const RuleSet rules =
      testing::rules_from("window: 1s\nevery: 1s\nrules:\n- alert: A\n  expr: pca_score([x, y, z], 1) > 0");
  const Feed feed(rules, {0});
  const std::size_t size = feed.ensemble().layout().moments().size();
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const Places limbs{trial % 5 - 2, 1 + trial % 3};
    std::vector<Limb> amounts(limbs.count * size);
    for (Limb& amount : amounts) {
      if (random() % 4 < static_cast<unsigned>(trial % 4)) continue;
      amount = static_cast<std::int64_t>(random()) >> random() % 64;
      for (std::uint64_t zeros = random() % 19; zeros > 0; --zeros) amount *= 10;
    }
    Tally tally{Sums(size), {}};
    tally.moments.widen(limbs);
    std::ranges::copy(amounts, tally.moments.plane(limbs.low));
    ByteWriter out;
    put_tally(out, feed.ensemble(), tally);
    ASSERT_EQ(out.bytes.size(), size_of(feed.ensemble(), tally));
    ByteReader in(out.bytes);
    const Sums read = get_tally(in, feed.ensemble()).moments;
    ASSERT_EQ(read.limbs(), limbs);
    ASSERT_TRUE(std::equal(amounts.begin(), amounts.end(), read.plane(limbs.low))) << "trial " << trial;
    ASSERT_TRUE(in.done());
  }
}

TEST(NumericEncoding, RecordsComeBackWithAnyNumberOfTests) {
  for (const std::uint32_t tests : {0U, 1U, 31U, 32U, 63U, 64U, 100U}) {
    Inputs inputs{{1}, std::vector<std::uint32_t>(tests), {3, 4, 9}, 2, tests};
    std::iota(inputs.tests.begin(), inputs.tests.end(), 0U);
    Records sent{2, tests, {0}, {7}, {0, 2}, {0, 2}, {1.5, -2.25}, {}};
    for (std::uint32_t test = 0; test < tests; ++test) sent.passes.push_back(test * test % 7 % 2);
    ByteWriter out;
    Decimal last;
    put_record(out, inputs, sent, 0, &last);

    ByteReader in(out.bytes);
    Records read;
    last = {};
    get_records(in, inputs, 1, 7, &last, read);
    EXPECT_TRUE(in.done());
    EXPECT_EQ(read.values[1], -2.25);
    EXPECT_EQ(read.words, sent.words);
    EXPECT_EQ(read.passes, sent.passes) << tests << " tests";
  }
}

}  // namespace
}  // namespace cbmon::numeric
