#include "host/wire/bytes.hpp"

#include <algorithm>

namespace cbmon {

std::uint64_t ByteReader::get() {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t byte = get_raw(1).front();
    expect(shift < 63 || byte <= 1, "a number is too long");
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

std::uint32_t ByteReader::get_size() {
  const std::uint64_t size = get();
  return below(size, std::min<std::uint64_t>(rest_.size(), UINT32_MAX) + 1);
}

ByteSpan ByteReader::get_raw(std::uint64_t size) {
  expect(size <= rest_.size(), "the message is cut short");
  const ByteSpan raw = rest_.first(size);
  rest_ = rest_.subspan(size);
  return raw;
}

std::string_view ByteReader::get_text() {
  const ByteSpan raw = get_raw(get());
  return {reinterpret_cast<const char*>(raw.data()), raw.size()};
}

}  // namespace cbmon
