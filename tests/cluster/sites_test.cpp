// Sites that fall silent, come and go, lose records, or are refused.

#include "cbmon/error.hpp"
#include "host/cluster/envelope.hpp"
#include "host/cluster/messages.hpp"
#include "host/state/format.hpp"
#include "tests/cluster/deployment.hpp"

namespace cbmon::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::ThrowsMessage;
using enum SiteStatus::Trouble;

/// The alerts of the ticks in (from, until].
std::vector<std::string> alerts_between(std::vector<std::string> alerts, Time from, Time until) {
  std::erase_if(alerts, [&](const std::string& line) {
    const Time tick = std::stoll(line.substr(line.find(' ')));
    return tick <= from || tick > until;
  });
  return alerts;
}

/// Those of `before` up to the tick, and those of `after` from then on.
std::vector<std::string> spliced(const std::vector<std::string>& before, Time tick,
                                 const std::vector<std::string>& after) {
  std::vector<std::string> alerts = alerts_between(before, long_ago, tick);
  std::ranges::copy(alerts_between(after, tick, never), std::back_inserter(alerts));
  return alerts;
}

std::vector<std::string> alerts_without_node(const Case& given, std::uint32_t node) {
  return reference_alerts(given.rules, records_where(given.records, [&](std::size_t record) {
                            return given.records.node[record] != node;
                          }));
}

TEST(ClusterSites, ASilentOneIsNamedAndHoldsTheTickUp) {
  const Case given = steady_case(3, 200);
  ThreeSites three(given);
  three.run_to_tick(45 * second);
  three.sites[1].kill();
  three.run_for(59 * second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, none, none));
  three.run_for(600 * second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, silent, none));
  EXPECT_LE(three.coordinator.peer->last_tick(), 46 * second);
  EXPECT_THAT(three.coordinator.alerts.back(), HasSubstr("fires"));

  three.sites[1].start_at(three.world.now);
  three.run_to_tick(50 * second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, none, none));
  three.expect_exact_end();
  EXPECT_THAT(three.coordinator.notices, one_notice("site1", "restarted"));
  EXPECT_EQ(three.coordinator.peer->stats().forward_bytes, 0U);  // the site has lost its count
}

TEST(ClusterSites, OneThatNeverCameIsSilent) {
  const Case given = steady_case(3, 60);
  ThreeSites three(given);
  three.sites[2].start_at(100 * second);
  three.run_for(61 * second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, none, silent));
  three.expect_exact_end();
}

TEST(ClusterSites, OneIsBehindOnlyIfAnotherIsAhead) {
  const Case given = steady_case(3, 200);
  ThreeSites three(given);
  for (SiteProcess& site : three.sites) site.available = 100;
  three.run_for(600 * second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, none, none));

  for (SiteProcess* site : {&three.sites[0], &three.sites[1]}) {
    site->available = SIZE_MAX;
    site->wake();
  }
  three.run_for(59 * second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, none, none));
  three.run_for(2 * second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, none, behind));
  three.sites[2].peer->set_stalled(true);
  three.run_for(second);
  EXPECT_THAT(three.troubles(), ElementsAre(none, none, stalled));
}

// No alert fires at the 80th tick, and the next one's window reaches back beyond it.
TEST(ClusterSites, RetiringOneKeepsTheWindowsOfTheOthers) {
  const Case given = steady_case(3, 200);
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    ThreeSites three(given, seed, protocols_apart[seed % protocols_apart.size()]);
    three.world.network.weather = rough;
    three.run_to_tick(80 * second);
    three.sites[1].kill();
    three.run_for(100 * second);
    const Time tick = three.coordinator.peer->last_tick();
    three.coordinator.peer->retire_site("site1", three.world.now);
    three.coordinator.save();
    if (seed % 3 == 0) three.coordinator.start_at(three.world.now);  // and still expects it
    three.coordinator.wake();
    three.sites[1].start_at(three.world.now);
    ASSERT_TRUE(three.run_until([&] { return three.coordinator.exited(); }));
    EXPECT_EQ(three.coordinator.alerts, spliced(three.expected, tick, alerts_without_node(given, 1)));
    EXPECT_EQ(three.sites[1].peer->refusal(), Refusal::retired);
  }
}

TEST(ClusterSites, AnAddedOneBringsItsWindowAndKeepsTheOthers) {
  const Case given = steady_case(3, 200);
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    ThreeSites three(given, seed, protocols_apart[seed % protocols_apart.size()]);
    three.world.network.weather = rough;
    three.coordinator.options.sites.pop_back();
    three.run_to_tick(80 * second);
    EXPECT_EQ(three.sites[2].peer->refusal(), Refusal::unexpected);
    EXPECT_THAT(three.coordinator.notices, one_notice("site2", "expects no site"));
    const Time tick = three.coordinator.peer->last_tick();
    three.coordinator.peer->add_site("site2", three.world.now);
    three.coordinator.save();
    if (seed % 3 == 0) three.coordinator.start_at(three.world.now);
    three.coordinator.wake();
    three.expected = spliced(alerts_without_node(given, 2), tick, three.expected);
    three.expect_exact_end();
    EXPECT_EQ(three.sites[2].peer->refusal(), Refusal::none);
  }
}

TEST(ClusterSites, ChangesThatMakeNoSenseAreRefused) {
  const Case given = steady_case(3, 60);
  ThreeSites three(given);
  three.run_to_tick(second);
  CoordinatorPeer& peer = *three.coordinator.peer;
  const Time now = three.world.now;
  EXPECT_THAT([&] { peer.add_site("site0", now); }, ThrowsMessage<UsageError>(HasSubstr("already")));
  EXPECT_THAT([&] { peer.retire_site("typo", now); }, ThrowsMessage<UsageError>(HasSubstr("typo")));
  peer.retire_site("site0", now);
  peer.retire_site("site1", now);
  EXPECT_THAT([&] { peer.retire_site("site2", now); }, ThrowsMessage<UsageError>(HasSubstr("only site")));
  peer.add_site("site0", now);
  peer.add_site("site1", now);
  three.coordinator.wake();
  three.expect_exact_end();
}

TEST(ClusterSites, LostRecordsAreReportedBeforeTheyChangeAnAlert) {
  const Case given = steady_case(3, 200);
  ThreeSites three(given);
  SiteProcess& piped = three.sites[1];
  piped.saves_every = never;
  piped.options.lineage = 1;
  piped.available = 4 * 45;
  three.run_to_tick(44 * second);
  three.coordinator.start_at(three.world.now);  // which loses nothing
  three.run_for(10 * second);
  EXPECT_THAT(three.coordinator.incomplete, IsEmpty());

  piped.options.lineage = 2;
  piped.saved_place = 4 * 60;
  piped.available = SIZE_MAX;
  piped.start_at(three.world.now);
  ASSERT_TRUE(three.run_until([&] { return !three.coordinator.incomplete.empty(); }));
  EXPECT_EQ(three.coordinator.peer->last_tick(), 44 * second);
  ASSERT_TRUE(three.run_to_end());
  EXPECT_THAT(three.coordinator.incomplete, ElementsAre(Pair("site1", 71 * second)));
  EXPECT_THAT(three.coordinator.notices, one_notice("site1", "without all of its records"));
  EXPECT_EQ(alerts_between(three.coordinator.alerts, 71 * second, never),
            alerts_between(three.expected, 71 * second, never));
}

TEST(ClusterSites, RecordsLostBeforeTheFirstTickAreReportedToo) {
  const Case given = steady_case(3, 60);
  ThreeSites three(given);
  SiteProcess& piped = three.sites[1];
  piped.saves_every = never;
  piped.options.lineage = 1;
  three.sites[2].start_at(20 * second);
  three.run_for(10 * second);
  piped.options.lineage = 2;
  piped.saved_place = 4 * 30;
  piped.start_at(three.world.now);
  ASSERT_TRUE(three.run_to_end());
  EXPECT_THAT(three.coordinator.incomplete, ElementsAre(Pair("site1", 41 * second)));
}

TEST(ClusterSites, OneThatWritesAheadVouchesOnlyForWhatIsSaved) {
  const Case given = steady_case(3, 60);
  ThreeSites three(given);
  three.sites[0].options.write_ahead = true;
  three.sites[0].saves_every = 20 * second;
  three.run_for(19 * second);
  EXPECT_EQ(three.coordinator.peer->last_tick(), long_ago);
  three.expect_exact_end();
}

TEST(ClusterSites, ACoordinatorWithoutStateGoesOnWhereTheSitesCan) {
  const Case given = steady_case(3, 200);
  ThreeSites three(given);
  three.coordinator.saves_every = never;
  three.run_to_tick(81 * second);
  three.coordinator.start_at(three.world.now);
  three.expect_exact_end();
  EXPECT_THAT(three.coordinator.notices, one_notice("an earlier coordinator", "1970-01-01T00:01"));
}

TEST(ClusterSites, SavedRecordsDoNotServeANewRule) {
  Case given = steady_case(3, 60);
  ThreeSites three(given);
  three.expect_exact_end();
  given.rules.rules[0].name = "Longer";
  given.rules.rules[0].window = seconds(20);
  const SiteProcess& site = three.sites[0];
  EXPECT_THAT([&] { SitePeer(given.rules, site.options, site.progress, site.history, nullptr); },
              ThrowsMessage<UsageError>(HasSubstr("Longer")));
}

/// Runs until the second site, which `spoil` has changed, has been refused, and then again without the
/// change.
void expect_refusal(const std::function<void(ThreeSites&, SiteProcess&)>& spoil, Refusal refusal,
                    const RuleSet* rules = nullptr) {
  const Case given = steady_case(3, 60);
  ThreeSites three(given);
  three.sites[1].kill();
  SiteProcess& spoilt = three.add_site("site1", three.sites[1].input, rules);
  spoil(three, spoilt);
  three.run_for(30 * second);
  EXPECT_EQ(spoilt.peer->refusal(), refusal);
  EXPECT_EQ(three.coordinator.peer->sites(three.world.now)[1].refusal, refusal);
  EXPECT_THAT(three.coordinator.notices, one_notice("site1", cause_of(refusal)));
  EXPECT_EQ(three.coordinator.peer->last_tick(), long_ago);

  spoilt.kill();
  three.processes.pop_back();
  three.world.network.filter = nullptr;
  three.sites[1].start_at(three.world.now);
  three.expect_exact_end();
}

TEST(ClusterRefusals, NameASiteWithOtherRules) {
  RuleSet rules = steady_case(3, 0).rules;
  rules.rules[0].min_count = 7;
  expect_refusal([](ThreeSites&, SiteProcess&) {}, Refusal::rules, &rules);
}

TEST(ClusterRefusals, NameASiteWithAnotherProtocolOrOtherShards) {
  expect_refusal([](ThreeSites&, SiteProcess& site) { site.options.protocol = Protocol::cb; },
                 Refusal::protocol);
  expect_refusal([](ThreeSites&, SiteProcess& site) { site.options.shard = {0, 2}; }, Refusal::shard);
}

TEST(ClusterRefusals, NameASiteOfAnotherVersion) {
  const auto raise_version = [](Packet& packet) {
    if (packet.site != "site1") return true;
    packet.bytes.erase(packet.bytes.end() - 4, packet.bytes.end());
    ++packet.bytes.front();
    const std::uint32_t sum = checksum_of(std::string(packet.bytes.begin(), packet.bytes.end()));
    for (int shift = 0; shift < 32; shift += 8)
      packet.bytes.push_back(static_cast<std::uint8_t>(sum >> shift));
    return true;
  };
  expect_refusal([&](ThreeSites& three, SiteProcess&) { three.world.network.filter = raise_version; },
                 Refusal::version);
}

TEST(ClusterRefusals, NameASiteOfAnotherBuild) {
  const auto rebuild = [](Packet& packet) {
    const cluster::Part part = cluster::Port({}).open(packet.bytes);
    if (packet.site != "site1" || part.envelope.kind != cluster::Kind::hello) return true;
    cluster::Hello hello = cluster::decode_hello(part.body);
    ++hello.build;
    cluster::Port({part.from}).send(part.envelope, encode(hello), [&](ByteSpan bytes) {
      packet.bytes.assign(bytes.begin(), bytes.end());
    });
    return true;
  };
  expect_refusal([&](ThreeSites& three, SiteProcess&) { three.world.network.filter = rebuild; },
                 Refusal::build);
}

TEST(ClusterSites, OneKnowsSinceWhenItsCoordinatorHasBeenSilent) {
  const Case given = steady_case(3, 200);
  ThreeSites three(given);
  three.sites[1].available = 100;
  const auto silence = [&] { return three.world.now - three.sites[0].peer->awaited().at(0).heard_at; };
  three.run_for(600 * second);
  EXPECT_LT(silence(), 31 * second);
  three.coordinator.kill();
  three.run_for(100 * second);
  EXPECT_GT(silence(), 99 * second);
}

TEST(ClusterRefusals, ASecondProcessOfOneNameChangesNothing) {
  const Case given = steady_case(3, 200);
  ThreeSites three(given);
  three.sites[0].available = 200;
  three.run_to_tick(40 * second);
  SiteProcess& twin = three.add_site("site1", three.sites[2].input);
  three.run_for(5 * second);
  EXPECT_EQ(twin.peer->refusal(), Refusal::twin);
  EXPECT_EQ(three.sites[1].peer->refusal(), Refusal::none);
  EXPECT_THAT(three.coordinator.notices, one_notice("site1", "another live process"));

  three.processes.pop_back();
  three.sites[0].available = SIZE_MAX;
  three.expect_exact_end();
  EXPECT_EQ(three.coordinator.peer->counters().epochs, 1U);
}

TEST(ClusterRefusals, ASecondCoordinatorChangesNothing) {
  const Case given = steady_case(3, 200);
  ThreeSites three(given);
  three.sites[0].available = 200;
  three.run_to_tick(40 * second);
  const CoordinatorProcess& twin = three.add_coordinator(three.coordinator.options.sites);
  three.run_for(30 * second);
  EXPECT_THAT(twin.notices, one_notice("site1", "another live process"));
  EXPECT_THAT(twin.alerts, IsEmpty());

  three.processes.pop_back();
  three.sites[0].available = SIZE_MAX;
  three.expect_exact_end();
  EXPECT_EQ(three.coordinator.peer->counters().epochs, 1U);
}

TEST(ClusterRefusals, ABodyThatCannotBeReadIsCountedAndChangesNothing) {
  const Case given = steady_case(3, 100);
  std::uint64_t malformed = 0;
  for (std::size_t victim = 0; victim < 120; ++victim) {
    SCOPED_TRACE(victim);
    ThreeSites three(given);
    std::size_t number = 0;
    three.world.network.filter = [&](Packet& packet) {
      if (number++ != victim) return true;
      const cluster::Part part = cluster::Port({}).open(packet.bytes);
      cluster::Port({part.from}).send(part.envelope, Payload(20, 0xFF), [&](ByteSpan bytes) {
        packet.bytes.assign(bytes.begin(), bytes.end());
      });
      return true;
    };
    three.expect_exact_end();
    malformed += three.coordinator.peer->counters().malformed;
    for (const SiteProcess& site : three.sites) malformed += site.peer->counters().malformed;
  }
  EXPECT_GT(malformed, 110U);
}

}  // namespace
}  // namespace cbmon::testing
