// A seed decides the rules, the stream, the deployment, and all that goes wrong. To replay one:
//
//     CBMON_SEED=123 test_cluster --gtest_filter='Chaos.Changes*'

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "tests/cluster/cases.hpp"
#include "tests/cluster/simulation.hpp"

namespace cbmon::testing {
namespace {

#ifdef CBMON_SANITIZED
constexpr std::uint32_t usual_seeds = 100;
#else
constexpr std::uint32_t usual_seeds = 1000;
#endif

enum class Planted : std::uint8_t { nothing, coordinator_loses_saves, site_loses_records };

struct Trial {
  bool ended = false;
  std::vector<std::string> alerts;            ///< of one shard after the other
  std::vector<std::string> forgotten_alerts;  ///< given by a coordinator that died before it saved
  std::size_t shards = 0;
  std::size_t kills = 0;
  std::uint64_t repeats = 0;  ///< by the last process of the first shard
  std::uint64_t messages = 0;
  bool damaging = false;
  std::uint64_t malformed = 0;  ///< at the last process of each name
};

Weather random_weather(Luck& luck) {
  return {luck.one_of({0.0, 0.02, 0.2}),  luck.one_of({0.0, 0.02, 0.3}),
          luck.one_of({0.0, 0.01, 0.05}), luck.one_of({0.0, 0.01}),
          luck.one_of({0.0, 0.001}),      luck.one_of({0, 5, 200}) * millisecond};
}

void deploy(Simulation& simulation, const Case& given, Planted planted) {
  Luck& luck = simulation.world.luck;
  const Protocol drawn = protocols_apart[luck.below(protocols_apart.size())];
  const bool keeps_default = luck.chance(0.25) || (given.rules.schema.every_word && tests_every_cell(drawn));
  const Protocol protocol = keeps_default ? Protocol::automatic : drawn;
  const std::vector<std::string> names =
      simulation.add_sites(given.records, luck.one_of({1U, 2U, 3U, 3U, 5U}));
  const std::uint32_t shards = luck.one_of({1U, 1U, 1U, 1U, 2U, 3U});
  const std::size_t max_payload = luck.one_of<std::size_t>({LinkOptions::least_payload, 200, 1 << 20});
  for (std::uint32_t shard = 0; shard < shards; ++shard) {
    CoordinatorProcess& coordinator = simulation.add_coordinator(names, protocol);
    coordinator.options.engine.shard = {shard, shards};
    coordinator.options.link.max_payload = max_payload;
    coordinator.saves_every = luck.one_of({20, 300, 3000}) * millisecond;
    coordinator.loses_saves = planted == Planted::coordinator_loses_saves;
  }
  for (SiteProcess& site : simulation.sites) {
    site.options.link.max_payload = max_payload;
    site.options.read_ahead = luck.one_of({0, 50, 10'000});
    site.read_pause = luck.one_of({0, 20, 500}) * millisecond;
    site.spelling = [&given](std::uint32_t word) -> std::string_view { return given.words.at(word); };
    if (luck.chance(0.3)) continue;  // it reads its file again instead
    site.saves_every = luck.one_of({100, 2000}) * millisecond;
    site.options.write_ahead = luck.chance(0.3);
  }
  for (Process* process : simulation.processes) process->start_at(luck.below(3 * second));
  simulation.world.network.weather = random_weather(luck);
}

Trial run_trial(const Case& given, std::uint32_t seed, Planted planted = Planted::nothing) {
  Simulation simulation(given.rules, seed);
  deploy(simulation, given, planted);
  Luck& luck = simulation.world.luck;
  Trial trial;

  // A site that is started after a coordinator has ended the run waits for the next run.
  std::vector<Process*> must_exit = simulation.processes;
  const auto ending = [](const CoordinatorProcess& it) { return it.disk.ending || it.exited(); };
  const double kill_chance = luck.one_of({0.0, 0.003, 0.01, 0.05});
  const bool only_under_way = luck.chance(0.7);  // or most kills would be spent on the start
  const CoordinatorProcess& first = simulation.coordinators.front();
  const std::size_t most_kills = 1 + luck.below(6);
  const auto kill_one = [&] {
    const std::size_t number = luck.below(std::ssize(simulation.processes));
    Process& victim = *simulation.processes[number];
    if (!victim.running()) return;
    ++trial.kills;
    victim.start_at(simulation.world.now + luck.below(luck.one_of({millisecond, 3 * second})));
    if (number >= simulation.sites.size()) return;
    if (std::ranges::any_of(simulation.coordinators, ending)) std::erase(must_exit, &victim);
    if (planted == Planted::site_loses_records) simulation.sites[number].history = {};
  };
  trial.ended = simulation.run_until(
      [&] {
        const bool spared =
            only_under_way && (!first.running() || first.peer->last_tick() == first.disk.progress.decided);
        if (!spared && trial.kills < most_kills && luck.chance(kill_chance)) kill_one();
        return std::ranges::all_of(must_exit, &Process::exited);
      },
      10 * 3600 * second);

  for (const CoordinatorProcess& it : simulation.coordinators) {
    std::ranges::copy(it.alerts, std::back_inserter(trial.alerts));
    std::ranges::copy(it.forgotten_alerts, std::back_inserter(trial.forgotten_alerts));
    trial.malformed += it.peer->counters().malformed;
  }
  for (const SiteProcess& it : simulation.sites) trial.malformed += it.peer->counters().malformed;
  trial.damaging = simulation.world.network.weather.damage > 0;
  trial.shards = simulation.coordinators.size();
  trial.repeats = first.peer->counters().sent.repeats.messages;
  trial.messages = simulation.world.network.sent.messages;
  return trial;
}

std::vector<std::string> sorted(std::vector<std::string> lines) {
  std::ranges::sort(lines);
  return lines;
}

void check_trial(const Trial& trial, const Case& given) {
  EXPECT_TRUE(trial.ended);
  EXPECT_TRUE(trial.damaging || trial.malformed == 0);  // or a new epoch may have covered a fault up
  const std::vector<std::string> expected = sorted(given.alerts);
  if (trial.shards == 1) {
    EXPECT_EQ(trial.alerts, given.alerts);
  } else {
    EXPECT_EQ(sorted(trial.alerts), expected);
  }
  for (const std::string& alert : trial.forgotten_alerts)
    EXPECT_TRUE(std::ranges::binary_search(expected, alert)) << alert;
}

TEST(Chaos, ChangesNoAlertAndAllProcessesEnd) {
  const char* only = std::getenv("CBMON_SEED");
  const std::uint32_t first = only != nullptr ? std::stoi(only) : 0;
  const std::uint32_t count = only != nullptr ? 1 : seeds(usual_seeds);
  std::map<std::string, std::uint64_t> seen;
  for (std::uint32_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("CBMON_SEED={}", seed));
    const Case given = random_case(seed);
    Trial trial;
    ASSERT_NO_THROW(trial = run_trial(given, seed));
    check_trial(trial, given);
    seen["alerts"] += trial.alerts.size();
    seen["alerts_given_again"] += trial.forgotten_alerts.size();
    seen["kills"] += trial.kills;
    seen["messages"] += trial.messages;
    seen["repeats"] += trial.repeats;
    seen["malformed"] += trial.malformed;
  }
  for (const auto& [what, total] : seen) {
    RecordProperty(what, std::to_string(total));
    EXPECT_TRUE(count < usual_seeds || HasFailure() || total > count / 10)
        << "too few " << what << ": " << total;
  }
}

TEST(Chaos, ASeedGivesTheSameRunAgain) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    const Case given = random_case(seed);
    const Trial one = run_trial(given, seed);
    const Trial other = run_trial(given, seed);
    EXPECT_EQ(std::tie(one.messages, one.kills, one.forgotten_alerts),
              std::tie(other.messages, other.kills, other.forgotten_alerts));
  }
}

TEST(Chaos, FindsPlantedFaults) {
  for (const Planted planted : {Planted::coordinator_loses_saves, Planted::site_loses_records}) {
    bool found = false;
    for (std::uint32_t seed = 0; seed < 100 && !found; ++seed) {
      const Case given = random_case(seed);
      found = sorted(run_trial(given, seed, planted).alerts) != sorted(given.alerts);
    }
    EXPECT_TRUE(found) << static_cast<int>(planted);
  }
}

}  // namespace
}  // namespace cbmon::testing
