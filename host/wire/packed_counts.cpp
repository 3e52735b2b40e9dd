#include "host/wire/packed_counts.hpp"

namespace cbmon {
namespace {

/// Reads what Bits wrote.
class BitReader {
 public:
  explicit BitReader(ByteReader& in) : in_(in) {}

  std::uint64_t get(int width) {
    std::uint64_t value = 0;
    for (; width > 0; --width) {
      if (used_ == 0) byte_ = in_.get_raw(1).front();
      value = 2 * value + (byte_ >> used_ & 1);
      used_ = (used_ + 1) % 8;
    }
    return value;
  }

  std::uint32_t get_golomb(int order, std::uint32_t limit) {
    int width = order;
    while (get(1) == 0) expect(++width <= 32, "a code is too long");
    return ByteReader::below((std::uint64_t{1} << width) + get(width) - (std::uint64_t{1} << order), limit);
  }

 private:
  ByteReader& in_;
  std::uint8_t byte_ = 0;
  int used_ = 0;
};

}  // namespace

void get_packed_counts(ByteReader& in, std::uint32_t limit, Signs signs, std::vector<Count>& counts) {
  std::uint64_t left = in.get();
  if (left == 0) return;
  BitReader bits(in);
  const auto gap_order = static_cast<int>(bits.get(4));
  const auto magnitude_order = static_cast<int>(bits.get(4));
  for (std::uint32_t next = 0; left != 0; --left) {
    const std::uint32_t counter = next + bits.get_golomb(gap_order, limit - next);
    const bool negative = signs == Signs::both && bits.get(1) == 1;
    const auto magnitude = static_cast<std::int32_t>(bits.get_golomb(magnitude_order, INT32_MAX) + 1);
    counts.push_back({counter, negative ? -magnitude : magnitude});
    next = counter + 1;
  }
}

}  // namespace cbmon
