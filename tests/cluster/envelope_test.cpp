#include "host/cluster/envelope.hpp"

#include <gtest/gtest.h>

#include "host/cluster/messages.hpp"
#include "tests/cluster/network.hpp"

namespace cbmon::cluster {
namespace {

using testing::Luck;

std::vector<Payload> parts_of(const Payload& body, std::size_t max_payload) {
  std::vector<Payload> parts;
  Port({7, max_payload}).send({Kind::answer, Purpose::protocol, 9, 300}, body, [&](ByteSpan part) {
    parts.emplace_back(part.begin(), part.end());
  });
  return parts;
}

TEST(Envelope, PartsFitTheLimitAndJoinHoweverTheyWereCut) {
  Luck luck(1);
  for (std::size_t size = 0; size < 2000; size += 1 + size / 20) {
    Payload body(size);
    for (std::uint8_t& byte : body) byte = static_cast<std::uint8_t>(luck.below(256));
    Assembler assembler;
    std::optional<Payload> joined;
    for (int attempt = 0; attempt < 100 && !joined; ++attempt) {
      const std::size_t limit = LinkOptions::least_payload + luck.below(50);
      const std::vector<Payload> parts = parts_of(body, limit);
      for (auto part = parts.rbegin(); part != parts.rend() && !joined; ++part) {
        ASSERT_LE(part->size(), limit);
        if (luck.chance(0.5)) joined = assembler.add(Port({}).open(*part));
      }
    }
    EXPECT_EQ(joined, body);
  }
}

TEST(Envelope, AnyChangedByteOrCutIsRefused) {
  const Payload message = parts_of({1, 2, 3}, 100).front();
  Port port({});
  const Part part = port.open(message);
  EXPECT_EQ(std::tuple(part.from, part.envelope.to, part.envelope.sequence), std::tuple(7U, 9U, 300U));
  for (std::size_t place = 0; place < message.size(); ++place) {
    EXPECT_THROW(port.open(ByteSpan(message).first(place)), MalformedMessage);
    Payload changed = message;
    for (++changed[place]; changed != message; ++changed[place])
      EXPECT_THROW(port.open(changed), MalformedMessage);
  }
}

TEST(Messages, TicksSurviveAtTheEndsOfTime) {
  for (const Time every : {Time{1}, Time{3'600'000'000'000}}) {
    const TickCodec codec(every);
    const Time first = (long_ago + 2) / every * every;
    const Time last = (never - 2) / every * every;
    for (const Time tick : {first, -every, Time{0}, last, long_ago})
      EXPECT_EQ(codec.decode_finish(codec.encode(Finish{1, tick})).last, tick);
    const RunCall call = codec.decode_run(codec.encode(RunCall{{}, {}, {{last, {5}}}}, first), first);
    EXPECT_EQ(call.steps.at(0).tick, last);
    EXPECT_EQ(codec.decode_report(codec.encode(Report{last, {}, {}}, 0), 0).next, last);
  }
}

TEST(Messages, RandomBytesAreRefusedOrGiveRealTicks) {
  Luck luck(2);
  const TickCodec codec(1000);
  int accepted = 0;
  for (int attempt = 0; attempt < 20'000; ++attempt) {
    Payload body(luck.below(14));
    for (std::uint8_t& byte : body) byte = static_cast<std::uint8_t>(luck.below(luck.one_of({3, 256})));
    try {
      for (const Step& step : codec.decode_run(body, 5000).steps) {
        EXPECT_EQ(step.tick % 1000, 0);
        ++accepted;
      }
      const Time next = codec.decode_report(body, 5000).next;
      EXPECT_TRUE(next == never || (next > 5000 && next % 1000 == 0));
    } catch (const MalformedMessage&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace cbmon::cluster
