#include "host/nats/address.hpp"

#include <gmock/gmock.h>

#include "cbmon/error.hpp"

namespace cbmon {
namespace {

using testing::ElementsAre;

TEST(BrokerAddress, HasDefaultsForSchemeAndPort) {
  EXPECT_THAT(parse_broker_address("broker").servers, ElementsAre("broker:4222"));
  EXPECT_THAT(parse_broker_address("nats://[::1]:5/").servers, ElementsAre("[::1]:5"));
  EXPECT_FALSE(parse_broker_address("nats://broker").tls);
  EXPECT_TRUE(parse_broker_address("tls://broker").tls);
}

TEST(BrokerAddress, KeepsCredentialsApartFromServers) {
  const BrokerAddress address = parse_broker_address("nats://ann:1,2@%2Fx:y@a:1,nats://b");
  EXPECT_THAT(address.servers, ElementsAre("a:1", "b:4222"));
  EXPECT_EQ(address.user, "ann");
  EXPECT_EQ(address.password, "1,2@/x:y");
  EXPECT_EQ(parse_broker_address("nats://token@a").user, "token");
}

TEST(BrokerAddress, RefusesWhatIsNoUrlWithoutQuotingIt) {
  for (const char* url : {"", "http://ann:secret@a", "nats://ann:secret", "nats://secret@a:70000", "a b"}) {
    EXPECT_THAT([&] { static_cast<void>(parse_broker_address(url)); },
                testing::ThrowsMessage<UsageError>(testing::Not(testing::HasSubstr("secret"))))
        << url;
  }
}

TEST(SubjectToken, HoldsAnyTextAsOneToken) {
  EXPECT_EQ(subject_token("east-1_B"), "east-1_B");
  EXPECT_EQ(subject_token("a.* >%\r\n"), "a%2E%2A%20%3E%25%0D%0A");
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  EXPECT_EQ(percent_decoded(subject_token(every_byte)), every_byte);
  EXPECT_EQ(percent_decoded("100%, %4x%"), "100%, %4x%");
}

}  // namespace
}  // namespace cbmon
