#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "host/wire/encoding.hpp"

namespace cbmon {

/// Writes bits to a ByteWriter, the lowest of each byte first.
template <class Out>
class Bits {
 public:
  explicit Bits(Out& out) : out_(out) {}

  /// The low `width` bits of `value`, the highest first.
  void put(std::uint64_t value, int width) {
    while (width-- > 0) {
      if (used_ == 0) out_.bytes.push_back(0);
      out_.bytes.back() |= static_cast<std::uint8_t>((value >> width & 1) << used_);
      used_ = (used_ + 1) % 8;
    }
  }
  void finish() {}

 private:
  Out& out_;
  int used_ = 0;
};

template <>
class Bits<ByteCounter> {
 public:
  explicit Bits(ByteCounter& out) : out_(out) {}

  void put(std::uint64_t /*value*/, int width) { bits_ += width; }
  void finish() { out_.bytes += (bits_ + 7) / 8; }

 private:
  ByteCounter& out_;
  std::uint64_t bits_ = 0;
};

/// The exponential Golomb code, which is shortest for values below 2^order.
template <class Out>
void put_golomb(Bits<Out>& bits, std::uint32_t value, int order) {
  const std::uint64_t shifted = value + (std::uint64_t{1} << order);
  const auto width = static_cast<int>(std::bit_width(shifted));
  bits.put(0, width - 1 - order);
  bits.put(shifted, width);
}

/// The same as `put_counts` in codes of whole bits, for counts that were held back and are sent late:
/// how many, the orders of the two codes, then each gap, sign if there may be one, and magnitude.
template <class Out>
void put_packed_counts(Out& out, std::span<const Count> counts, Signs signs) {
  const auto size = static_cast<std::uint32_t>(counts.size());
  out.put(size);
  if (size == 0) return;
  const auto excess = [](std::int32_t change) { return static_cast<std::uint32_t>(std::abs(change)) - 1; };

  std::uint32_t gap_widths = 0;
  std::uint32_t magnitude_widths = 0;
  std::uint32_t next = 0;
  for (const auto& [counter, change] : counts) {
    gap_widths += std::bit_width(counter - next);
    magnitude_widths += std::bit_width(excess(change));
    next = counter + 1;
  }
  const auto gap_order = static_cast<int>(std::min(gap_widths / size, 15U));
  const auto magnitude_order = static_cast<int>(std::min(magnitude_widths / size, 15U));

  Bits<Out> bits(out);
  bits.put(gap_order, 4);
  bits.put(magnitude_order, 4);
  next = 0;
  for (const auto& [counter, change] : counts) {
    put_golomb(bits, counter - next, gap_order);
    if (signs == Signs::both) bits.put(change < 0 ? 1 : 0, 1);
    put_golomb(bits, excess(change), magnitude_order);
    next = counter + 1;
  }
  bits.finish();
}

/// Appends them. The counters must be below `limit`.
void get_packed_counts(ByteReader& in, std::uint32_t limit, Signs signs, std::vector<Count>& counts);

}  // namespace cbmon
