#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// Compiles a function for newer processors as well; the best version is chosen when the program starts.
#if defined(__x86_64__) && !defined(__clang__)
#define CBMON_TEXT_CLONES [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define CBMON_TEXT_CLONES
#endif

namespace cbmon {

/// Scanners load whole vectors, so this many readable bytes, of any value, follow a "padded" text.
inline constexpr std::size_t text_padding = 64;

[[nodiscard]] constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
}

/// Sixteen bytes, on which the arithmetic and comparison operators work lane by lane.
using Bytes = signed char __attribute__((vector_size(16)));

[[nodiscard]] inline Bytes load_bytes(const char* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

/// A bit for each lane that is negative, as one is where a comparison holds.
#ifdef __SSE2__
[[nodiscard]] inline std::uint64_t lane_bits(Bytes lanes) {
  return static_cast<std::uint32_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(lanes)));
}
#else
[[nodiscard]] inline std::uint64_t lane_bits(Bytes lanes) {
  std::uint64_t bits = 0;
  for (std::size_t lane = 0; lane < sizeof lanes; ++lane) bits |= std::uint64_t{lanes[lane] < 0} << lane;
  return bits;
}
#endif

inline constexpr std::size_t block_bytes = 64;

/// A bit for each of the `block_bytes` at `block` that passes `test`, which maps Bytes to Bytes.
template <class Test>
[[nodiscard]] inline std::uint64_t block_bits(const char* block, Test test) {
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < block_bytes; at += sizeof(Bytes)) {
    bits |= lane_bits(test(load_bytes(block + at))) << at;
  }
  return bits;
}

/// The lowest `count` bits, or all of them.
[[nodiscard]] constexpr std::uint64_t low_bits(std::size_t count) {
  return count >= block_bytes ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

}  // namespace cbmon
