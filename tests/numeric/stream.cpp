#include "tests/numeric/stream.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <random>

#include "host/rules/load.hpp"

namespace cbmon::testing {

Records records_of(const Schema& schema, const Samples& samples) {
  Records records;
  records.value_width = schema.numbers.size();
  records.test_width = schema.tests.size();
  std::map<std::uint32_t, std::uint32_t> ids;
  for (const Sample& sample : samples) {
    records.time.push_back(sample.second * 1'000'000'000);
    records.node.push_back(ids.try_emplace(sample.node, ids.size()).first->second);
    for (const std::string& field : schema.numbers) records.values.push_back(sample.xyz.at(field[0] - 'x'));
    for (std::uint32_t id = 0; id < schema.keywords.size(); ++id) {
      if ((sample.words >> (schema.keywords[id][1] - '0') & 1) != 0) records.words.push_back(id);
    }
    records.word_start.push_back(static_cast<std::uint32_t>(records.words.size()));
    for (const RecordTest& test : schema.tests) {
      const bool equal = test.field == "side" ? sample.left : sample.english;
      records.passes.push_back(equal == (test.op == RecordTest::Op::equal) ? 1 : 0);
    }
  }
  return records;
}

RuleSet rules_from(const std::string& yaml) {
  const char* lists = std::getenv("CBMON_TEST_LISTS");  // where the tests run without the source tree
  return parse_rules(yaml, lists != nullptr ? lists : CBMON_SOURCE_DIR "/tests/numeric");
}

Result monitor(const RuleSet& rules, const Samples& samples, Protocol protocol, Backend backend) {
  Result result;
  EngineOptions options;
  options.protocol = protocol;
  options.backend = backend;
  Engine monitor(rules, options, [&](const Alert& alert) { result.alerts.push_back(alert); });
  monitor.push(records_of(rules.schema, samples));
  monitor.finish();
  result.stats = monitor.stats();
  return result;
}

Samples random_samples(std::uint32_t seed, std::size_t count) {
  std::mt19937 random(seed);
  const auto chance = [&](double share) { return std::bernoulli_distribution(share)(random); };
  const auto normal = [&] { return std::normal_distribution<double>()(random); };
  const auto nodes = static_cast<std::uint32_t>(1 + random() % 9);
  const double noise = std::array{0.02, 0.3, 1.0}[random() % 3];
  const double scale = std::array{10.0, 1000.0, 1e9}[random() % 3];
  const double missing = chance(0.5) ? 0 : 0.05;
  const double period = 50.0 + static_cast<double>(random() % 600);
  const bool skewed = chance(0.5);

  Samples samples(count);
  std::int64_t now = 1000;
  for (std::size_t i = 0; i < count; ++i) {
    Sample& sample = samples[i];
    now += chance(0.002) ? 200 : (chance(0.4) ? 1 : 0);
    sample.second = now;
    sample.node =
        static_cast<std::uint32_t>(skewed ? std::min(random() % nodes, random() % nodes) : i % nodes);
    if (i > count / 2 && chance(0.03)) sample.node = nodes;

    const double phase = static_cast<double>(i) / period;
    const double common = normal();
    sample.xyz = {2 + 1.5 * std::sin(phase) + noise * common,
                  1 + std::cos(1.7 * phase) + noise * (std::sin(phase) * common + 0.5 * normal()),
                  std::sin(0.6 * phase) > 0.8 ? 0.5 : 0.5 + noise * normal()};
    for (double& value : sample.xyz) value = chance(missing) ? NAN : std::round(value * scale) / scale;
    sample.left = chance(0.5);
    sample.english = chance(0.7);
    for (std::uint32_t word = 0; word < 6; ++word) {
      const double taste = std::sin(phase * (sample.left ? 1 : 0.4) + word);
      if (chance(0.3 + 0.28 * taste)) sample.words |= 1U << word;
    }
  }
  return samples;
}

}  // namespace cbmon::testing
