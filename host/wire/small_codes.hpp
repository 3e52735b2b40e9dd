#pragma once

#include <cstdint>

#include "host/wire/bytes.hpp"

namespace cbmon {

/// `count` codes of `bits` each, which divides 8, packed from the low end of each byte. Both ends know how
/// many.
template <int bits, class Out, class CodeAt>
void put_small_codes(Out& out, std::size_t count, CodeAt code_at) {
  for (std::size_t i = 0; i < count;) {
    std::uint8_t byte = 0;
    for (int shift = 0; shift < 8 && i < count; shift += bits)
      byte |= static_cast<std::uint8_t>(code_at(i++) << shift);
    out.put_raw({&byte, 1});
  }
}

/// Calls `take(i, code)` for each.
template <int bits, class Take>
void get_small_codes(ByteReader& in, std::size_t count, Take take) {
  for (std::size_t i = 0; i < count;) {
    const std::uint32_t byte = in.get_raw(1).front();
    for (int shift = 0; shift < 8 && i < count; shift += bits) take(i++, byte >> shift & ((1U << bits) - 1));
  }
}

}  // namespace cbmon
