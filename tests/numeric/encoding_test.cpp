// The sizes that the protocols count are honest only if the bytes can be read back.

#include "host/numeric/encoding.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/numeric/stream.hpp"

namespace cbmon::numeric {
namespace {

class Decoder {
 public:
  explicit Decoder(const ByteWriter& written) : bytes_(written.bytes) {}

  [[nodiscard]] bool at_end() const { return next_ == bytes_.size(); }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint64_t byte = bytes_.at(next_++);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  double reading() {
    const std::uint64_t code = number();
    if (code == missing_reading) return NAN;
    if (code == whole_reading) {
      last_.exponent = static_cast<int>(with_sign(number()));
      last_.digits = with_sign(number());
    } else {
      move_to(last_, last_.digits + with_sign(code - first_difference));
    }
    return to_double(last_);
  }

  /// The lowest limb, and the amounts.
  std::pair<int, std::vector<Limb>> moments(std::size_t size) {
    const std::uint64_t head = number();
    const int low = head % 2 == 0 ? 0 : static_cast<int>(with_sign(number()));
    std::vector<Limb> amounts;
    while (amounts.size() < head / 2 * size) {
      const std::uint64_t code = number();
      if (code < 8) {
        amounts.resize(amounts.size() + code + 1);
      } else if (code % 8 == long_amount) {
        const Limb high = with_sign(number());
        amounts.push_back(high * (Limb{1} << 64) + number());
      } else {
        amounts.push_back(Limb{with_sign(code / 8)} * std::llround(std::pow(100, code % 8)));
      }
    }
    return {low, amounts};
  }

 private:
  static std::int64_t with_sign(std::uint64_t code) {
    return static_cast<std::int64_t>((code >> 1) ^ -(code & 1));
  }

  std::vector<std::uint8_t> bytes_;
  std::size_t next_ = 0;
  Decimal last_;
};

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
  Decoder in(encoded(readings));
  for (const double reading : readings) {
    const double read = in.reading();
    ASSERT_TRUE(read == reading || (std::isnan(read) && std::isnan(reading)))
        << reading << " became " << read;
  }
  EXPECT_TRUE(in.at_end());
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
    Decoder in(out);
    ASSERT_TRUE(in.moments(size) == std::pair(limbs.low, amounts)) << "trial " << trial;
    ASSERT_TRUE(in.at_end());
  }
}

}  // namespace
}  // namespace cbmon::numeric
