#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "host/replay/live_engine.hpp"
#include "host/state/format.hpp"
#include "tests/support/enough.hpp"
#include "tests/support/outcome.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

Snapshot through_bytes(const LiveEngine& engine) {
  LogCursor cursor;
  const std::string records = encode_additions(engine.history(), cursor);
  Checkpoint saved;
  saved.progress = engine.progress();
  const std::string checkpoint =
      encode_checkpoint("run", saved, engine.history().names, {1, records.size(), checksum_of(records)});
  Snapshot snapshot;
  decode_log(records, decode_checkpoint(checkpoint, snapshot), snapshot.history);
  return snapshot;
}

/// After every piece, another engine takes over from the stored state, with another protocol and back end.
std::vector<std::string> run_in_relays(const Scenario& scenario, std::uint32_t seed) {
  const RuleSet& rules = scenario.rules;
  const std::vector<Backend> backends = available_backends();
  std::mt19937 random(seed);
  std::vector<std::string> alerts;
  std::string node_name;
  Vocabulary vocabulary{
      {[&](std::uint32_t node) -> std::string_view { return node_name = std::to_string(node); }}, {}};
  Snapshot saved;
  for (std::size_t first = 0, last = 0; first < scenario.records.size(); first = last) {
    EngineOptions options;
    options.protocol = exact_protocols[random() % exact_protocols.size()];
    options.backend = backends[random() % backends.size()];
    LiveEngine engine(rules, options, saved.checkpoint.progress, saved.history,
                      [&](const Alert& alert) { alerts.push_back(line_of(alert)); });
    last = std::min<std::size_t>(scenario.records.size(), first + 1 + random() % 300);
    Records piece;
    piece.append(scenario.records, first, last);
    const Time latest = rules.every.in_records() ? static_cast<Time>(last) - 1 : piece.time.back();
    EXPECT_TRUE(engine.add(piece, vocabulary));
    engine.close(latest);
    if (last == scenario.records.size()) engine.decide_early(latest);
    saved = through_bytes(engine);
  }

  // The last tick is decided again, to the same end.
  LiveEngine again(rules, {}, saved.checkpoint.progress, saved.history,
                   [&](const Alert& alert) { alerts.push_back("again: " + line_of(alert)); });
  again.decide_early(rules.every.in_records() ? static_cast<Time>(again.records()) - 1
                                              : scenario.records.time.back());
  return alerts;
}

TEST(Takeover, GivesTheAlertsOfAnUnbrokenRun) {
  std::size_t alerts = 0;
  for (std::uint32_t seed = 0; seed < seeds(150); ++seed) {
    Scenario scenario = random_scenario(seed);
    for (std::size_t rule = 0; rule < scenario.rules.rules.size(); ++rule)
      scenario.rules.rules[rule].name = fmt::format("Rule{}", rule);
    const std::vector<std::string> expected = run_engine(scenario.rules, scenario.records, {}).alerts;
    ASSERT_EQ(run_in_relays(scenario, seed), expected) << "seed " << seed;
    alerts += expected.size();
  }
  EXPECT_GT(alerts, enough(1000U));
}

TEST(Takeover, KeepsOnlyTheRecordsAndWordsThatAWindowNeeds) {
  RuleSet rules = rule_set(0, seconds(1));
  rules.schema.every_word = true;
  rules.rules.push_back(all_pairs_rule(0, Comparison::greater, 50, seconds(3)));
  std::get<PairSet>(rules.rules[0].subject).kind = PairSet::Kind::all_words;
  std::string name;
  const Spelling spelling = [&](std::uint32_t id) -> std::string_view {
    return name = fmt::format("w{}", id);
  };
  Vocabulary vocabulary{{spelling}, {spelling}};
  Records records;
  for (std::uint32_t record = 0; record < 200'000; ++record)
    add_record(records, record * second / 100, 0, {record});

  const auto ignore = [](const Alert&) {};
  LiveEngine engine(rules, {}, {}, {}, ignore);
  ASSERT_TRUE(engine.add(records, vocabulary));
  engine.close(2000 * second);
  EXPECT_TRUE(engine.bloated());
  const LiveEngine next(rules, {}, engine.progress(), engine.history(), ignore);
  EXPECT_EQ(next.history().names.words.size(), 300U);
  EXPECT_FALSE(next.bloated());
}

}  // namespace
}  // namespace cbmon::testing
