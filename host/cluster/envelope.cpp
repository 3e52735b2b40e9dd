#include "host/cluster/envelope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cbmon/error.hpp"
#include "host/state/format.hpp"

namespace cbmon::cluster {
namespace {

constexpr std::size_t word_size = 4;
constexpr unsigned kind_mask = 0x0F;
constexpr unsigned purpose_shift = 4;
constexpr unsigned purpose_mask = 0x03;
constexpr unsigned split_flag = 0x40;

void put_word(ByteWriter& out, std::uint32_t word) {
  for (std::size_t byte = 0; byte < word_size; ++byte)
    out.bytes.push_back(static_cast<std::uint8_t>(word >> 8 * byte));
}

std::uint32_t word_of(ByteSpan bytes) {
  std::uint32_t word = 0;
  for (std::size_t byte = 0; byte < word_size; ++byte) word |= std::uint32_t{bytes[byte]} << 8 * byte;
  return word;
}

std::uint32_t crc_of(ByteSpan bytes) {
  return checksum_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void count_message(Flow& flow, Purpose purpose, std::size_t bytes) {
  constexpr std::array volumes{&Flow::protocol, &Flow::heartbeats, &Flow::control, &Flow::repeats};
  Volume& volume = flow.*volumes[static_cast<std::size_t>(purpose)];
  ++volume.messages;
  volume.bytes += bytes;
}

/// `in` is what lies between the version and the checksum.
Part read_part(ByteReader in) {
  Part part;
  const unsigned flags = in.get_below(2 * split_flag);
  expect((flags & kind_mask) <= static_cast<unsigned>(Kind::decline), "its kind is unknown");
  part.envelope.kind = static_cast<Kind>(flags & kind_mask);
  part.envelope.purpose = static_cast<Purpose>(flags >> purpose_shift & purpose_mask);
  part.from = word_of(in.get_raw(word_size));
  expect(part.from != anybody, "it has no sender");
  part.envelope.to = word_of(in.get_raw(word_size));
  part.envelope.sequence = in.get();
  if ((flags & split_flag) != 0) {
    part.offset = in.get();
    part.whole_size = in.get();
    expect(part.offset < part.whole_size && in.rest().size() <= part.whole_size - part.offset,
           "a part lies outside its message");
  } else {
    part.whole_size = in.rest().size();
  }
  part.body = in.rest();
  return part;
}

}  // namespace

void Port::set_max_payload(std::size_t bytes) {
  if (bytes < LinkOptions::least_payload) {
    throw UsageError(fmt::format("the broker takes messages of {} bytes; raise its limit to at least {}",
                                 bytes, LinkOptions::least_payload));
  }
  options.max_payload = bytes;
}

Time Port::short_wait() const { return std::max(options.repeat_after, options.takeover_after / 4); }

Time Port::long_wait() const { return std::max(options.repeat_after, options.silent_after / 4); }

void Port::send(const Envelope& envelope, ByteSpan body, const Sink& sink) {
  const auto room = [&] { return options.max_payload - out_.bytes.size() - word_size; };
  start(envelope, false);
  if (body.size() <= room()) return seal(envelope.purpose, body, sink);
  for (std::size_t offset = 0, size = 0; offset < body.size(); offset += size) {
    start(envelope, true);
    out_.put(offset);
    out_.put(body.size());
    size = std::min(room(), body.size() - offset);
    seal(envelope.purpose, body.subspan(offset, size), sink);
  }
}

void Port::start(const Envelope& envelope, bool split) {
  out_.bytes.assign(1, wire_version);
  out_.put(static_cast<unsigned>(envelope.kind) | static_cast<unsigned>(envelope.purpose) << purpose_shift |
           (split ? split_flag : 0));
  put_word(out_, options.incarnation);
  put_word(out_, envelope.to);
  out_.put(envelope.sequence);
}

void Port::seal(Purpose purpose, ByteSpan body, const Sink& sink) {
  out_.put_raw(body);
  put_word(out_, crc_of(out_.bytes));
  count_message(counters.sent, purpose, out_.bytes.size());
  sink(out_.bytes);
}

Part Port::open(ByteSpan message) {
  expect(message.size() > word_size, "the message is cut short");
  const ByteSpan sealed = message.first(message.size() - word_size);
  expect(crc_of(sealed) == word_of(message.last(word_size)), "its checksum is wrong");
  Part part;
  part.other_version = sealed.front() != wire_version;
  if (!part.other_version) part = read_part(ByteReader(sealed.subspan(1)));
  count_message(counters.received, part.envelope.purpose, message.size());
  return part;
}

std::optional<Payload> Assembler::add(const Part& part) {
  if (part.envelope.sequence < sequence_) return std::nullopt;
  if (part.envelope.sequence != sequence_ || part.whole_size != whole_size_) {
    *this = {};
    sequence_ = part.envelope.sequence;
    whole_size_ = part.whole_size;
  }
  if (part.body.size() == part.whole_size) return Payload(part.body.begin(), part.body.end());

  Payload& kept = later_[part.offset];
  if (part.body.size() > kept.size()) kept.assign(part.body.begin(), part.body.end());
  for (auto next = later_.begin(); next != later_.end() && next->first <= start_.size();
       next = later_.erase(next)) {
    const ByteSpan piece = next->second;
    const ByteSpan fresh = piece.subspan(std::min(start_.size() - next->first, piece.size()));
    start_.insert(start_.end(), fresh.begin(), fresh.end());
  }
  if (start_.size() < whole_size_) return std::nullopt;
  return std::exchange(start_, {});
}

}  // namespace cbmon::cluster
