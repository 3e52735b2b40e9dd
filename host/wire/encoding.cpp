#include "host/wire/encoding.hpp"

namespace cbmon {

void get_ids(ByteReader& in, std::uint32_t limit, std::vector<std::uint32_t>& ids) {
  std::uint32_t next = 0;
  for (std::uint32_t left = in.get_size(); left != 0; --left) {
    ids.push_back(next + in.get_below(limit - next));
    next = ids.back() + 1;
  }
}

void get_keywords(ByteReader& in, std::uint32_t limit, std::vector<std::uint32_t>& keywords) {
  std::uint64_t code = in.get();
  if (code == 0) return;
  for (std::uint32_t next = 0;; code = in.get()) {
    keywords.push_back(next + ByteReader::below(code / 2 - 1, limit - next));
    next = keywords.back() + 1;
    if (code % 2 == 0) return;
  }
}

void get_counts(ByteReader& in, std::uint32_t limit, Signs signs, std::vector<Count>& counts) {
  std::uint32_t next = 0;
  for (std::uint32_t left = in.get_size(); left != 0; --left) {
    const std::uint64_t word = in.get();
    const std::uint64_t code = word / 2;
    const bool negative = signs == Signs::both && code % 2 != 0;
    const std::uint32_t counter =
        next + ByteReader::below(signs == Signs::both ? code / 2 : code, limit - next);
    const auto magnitude = static_cast<std::int32_t>(word % 2 != 0 ? in.get_below(INT32_MAX - 1) + 2 : 1);
    counts.push_back({counter, negative ? -magnitude : magnitude});
    next = counter + 1;
  }
}

}  // namespace cbmon
