#include "host/core/shard.hpp"

#include <boost/crc.hpp>
#include <charconv>
#include <optional>
#include <string>

#include "cbmon/error.hpp"

namespace cbmon {
namespace {

std::optional<std::uint32_t> whole_number(std::string_view text) {
  std::uint32_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace

std::uint32_t Shard::lot_of(std::string_view text) const {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return crc.checksum() % count;
}

Shard parse_shard(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto place = whole_number(text.substr(0, slash));
    const auto count = whole_number(text.substr(slash + 1));
    if (place && count && *count != 0 && *count <= max_shards && *place <= *count)
      return {*place == 0 ? *count - 1 : *place - 1, *count};
  }
  throw UsageError("--shard takes I/N, such as 2/4, with I from 1 to N and N at most " +
                   std::to_string(max_shards));
}

}  // namespace cbmon
