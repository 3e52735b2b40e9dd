#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cbmon/cbmon.hpp>
#include <cmath>
#include <fstream>
#include <random>
#include <thread>

namespace cbmon {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

constexpr Timestamp start(1'700'000'400s);  // a multiple of 10 minutes

Rules rules_for(const std::string& rules, const std::string& ticks = "window: 30m\nevery: 10m") {
  return Rules::parse(ticks + "\nmissing: [-200]\nrules:\n" + rules);
}

Rules level_rules() { return rules_for("- {alert: High, expr: mean(x) > 5}"); }

RecordBatch readings(std::initializer_list<std::pair<std::chrono::nanoseconds, double>> readings) {
  RecordBatch batch;
  for (const auto& [offset, x] : readings) batch.add(start + offset, "n", "", {{"x", x}});
  return batch;
}

/// Keeps the lines of the alerts.
struct Watcher {
  explicit Watcher(const Rules& rules, const Options& options = {})
      : keep([this, rules](const Alert& alert) { lines.push_back(rules.json(alert)); }),
        monitor(rules, keep, options) {}

  std::vector<std::string> lines;
  AlertHandler keep;
  Monitor monitor;
};

struct Line {
  int seconds;
  std::string node;
  std::string text;
  std::string lang;
  double x;
};

std::vector<Line> random_lines() {
  std::mt19937 random(4);
  const std::array<std::string, 6> texts{"oil and OPEC", "Öl", "oil", "opec öl", "", "rain"};
  std::vector<Line> lines;
  lines.reserve(3000);
  for (int i = 0; i < 3000; ++i) {
    const double x = random() % 9 == 0 ? -200 : std::sin(i / 90.0) * 0.1 * static_cast<double>(random() % 99);
    lines.push_back({i * 20, "n" + std::to_string(random() % 5), texts[random() % (2 + i / 100 % 5)],
                     random() % 3 == 0 ? "de" : "en", x});
  }
  return lines;
}

std::string write_csv(const std::vector<Line>& lines) {
  const auto* test = ::testing::UnitTest::GetInstance()->current_test_info();
  std::string path = ::testing::TempDir() + test->name() + ".csv";
  std::ofstream file(path);
  file << std::setprecision(17) << "time,node,text,lang,x\n";
  for (const Line& line : lines) {
    file << 1'700'000'400 + line.seconds << ',' << line.node << ',' << line.text << ',' << line.lang << ','
         << line.x << '\n';
  }
  return path;
}

const char* const mixed_rules = R"(
- {alert: Pair, expr: 'correlation("oil", "opec") > 0.5', min_count: 2}
- {alert: Any, expr: correlation(all_pairs()) > 0.4, min_count: 2, min_nodes: 2}
- {alert: Spread, expr: variance(x) > 3, where: lang == "en"})";

TEST(Library, PushedRecordsGiveTheAlertsOfAFile) {
  const std::vector<Line> lines = random_lines();
  const std::string path = write_csv(lines);
  for (const char* ticks : {"window: 30m\nevery: 10m", "window: 20 records\nevery: 7 records"}) {
    const Rules rules = rules_for(mixed_rules, ticks);
    Watcher pushed(rules);
    RecordBatch batch;
    for (const Line& line : lines) {
      batch.add(start + line.seconds * 1s, line.node, line.text,
                {{"x", line.x}, {"lang", line.lang}, {"y", 1.0}});
      if (line.seconds % 1100 != 0) continue;
      pushed.monitor.push(batch);
      batch.clear();
    }
    pushed.monitor.push(batch);
    pushed.monitor.finish();

    Watcher read(rules);
    const Counts expected = monitor_files(rules, {path}, read.keep);
    EXPECT_GT(read.lines.size(), 20U);
    EXPECT_EQ(pushed.lines, read.lines);
    const Counts counts = pushed.monitor.counts();
    EXPECT_EQ(counts.records, lines.size());
    EXPECT_EQ(counts.fired + counts.resolved, read.lines.size());
    EXPECT_EQ(std::pair(counts.ticks, counts.nodes), std::pair(expected.ticks, expected.nodes));
  }
}

TEST(Library, AFileOutOfOrderGivesOnlyFinalAlerts) {
  std::vector<Line> lines = random_lines();
  const Rules rules = rules_for(mixed_rules);
  Watcher ordered(rules);
  monitor_files(rules, {write_csv(lines)}, ordered.keep);
  std::rotate(lines.begin(), lines.begin() + 500, lines.end());
  Watcher shuffled(rules);
  monitor_files(rules, {write_csv(lines)}, shuffled.keep, {.threads = 1});
  EXPECT_EQ(shuffled.lines, ordered.lines);
}

TEST(Library, AResultFileDoesNotReplaceAnInput) {
  const std::string path = write_csv(random_lines());
  const auto size = std::filesystem::file_size(path);
  EXPECT_THROW(monitor_files(level_rules(), {path}, [](const Alert&) {}, {}, {.report_path = path}),
               UsageError);
  EXPECT_EQ(std::filesystem::file_size(path), size);
}

TEST(Library, TimePassesWithTheRecordsOrWhenTold) {
  Watcher watcher(level_rules());
  watcher.monitor.push(readings({{10min + 4s, 9}, {1min, 9}, {2min, std::nan("")}}));
  EXPECT_THAT(watcher.lines, IsEmpty());
  watcher.monitor.push(readings({{10min + 5s, 9}}));
  EXPECT_THAT(watcher.lines, ElementsAre(HasSubstr("firing")));
  watcher.monitor.advance_to(start + 2h);
  EXPECT_THAT(watcher.lines, ElementsAre(HasSubstr("firing"), HasSubstr("resolved")));
}

TEST(Library, OneWildTimeMakesNoRecordLate) {
  Watcher watcher(level_rules());
  watcher.monitor.push(readings({{1min, 1}, {2min, 1}, {9000h, 1}}));
  watcher.monitor.push(readings({{3min, 90}, {11min, 1}}));
  EXPECT_THAT(watcher.lines, ElementsAre(HasSubstr("firing")));
}

TEST(Library, ABadRecordRefusesItsBatchUnlessThereIsAHandler) {
  Watcher watcher(rules_for(mixed_rules));
  watcher.monitor.advance_to(start);
  RecordBatch batch;
  batch.add(start, "n", "fine");
  batch.add(start - 1s, "n", "late");
  batch.add(start, "\xC3", "\xA9");
  batch.add(start, "n", "", {{"x", "12 kg"}});
  batch.add(Timestamp::max(), "n", "");
  EXPECT_THAT([&] { watcher.monitor.push(batch); },
              ThrowsMessage<UsageError>(HasSubstr("record 1 of the batch: too late")));
  EXPECT_EQ(watcher.monitor.counts().records, 0U);

  std::vector<std::size_t> rejected;
  watcher.monitor.push(batch, [&](std::size_t index, std::string_view) { rejected.push_back(index); });
  EXPECT_THAT(rejected, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(watcher.monitor.counts().records, 1U);
  EXPECT_EQ(watcher.monitor.counts().left_out, 4U);
}

TEST(Library, AlertsComeOnTheCallersThread) {
  std::vector<std::thread::id> threads;
  Monitor first(level_rules(), [&](const Alert&) { threads.push_back(std::this_thread::get_id()); });
  Monitor moved = std::move(first);
  moved.push(readings({{1min, 9}}));
  moved.finish();
  EXPECT_THAT(threads, ElementsAre(std::this_thread::get_id()));
  EXPECT_THROW(moved.push(readings({{1h, 9}})), UsageError);
}

TEST(Library, AMisspeltFieldDoesNotPassForAQuietStream) {
  Watcher watcher(rules_for("- {alert: High, expr: mean(X) > 5}"));
  watcher.monitor.push(readings({{1min, 9}}));
  EXPECT_THAT(watcher.monitor.counts().input_notes, HasSubstr("\"X\""));
  EXPECT_THAT([&] { watcher.monitor.finish(); }, ThrowsMessage<UsageError>(HasSubstr("\"X\"")));
}

TEST(Library, NumbersCompareAsTheyWouldBeWritten) {
  Watcher watcher(rules_for(R"(- {alert: High, expr: mean(x) > 5, min_count: 2, where: code == "100000"})"));
  RecordBatch batch;
  batch.add(start, "", "", {{"x", 9}, {"code", 100000.0}});
  batch.add(start, "", "", {{"x", 9.5}, {"code", 100000}});
  watcher.monitor.push(batch);
  watcher.monitor.finish();
  EXPECT_THAT(watcher.lines, ElementsAre(HasSubstr("9.25")));
}

TEST(Library, AHandlerMayUseItsMonitor) {
  std::vector<bool> changes;
  Monitor monitor(level_rules(), [&](const Alert& alert) {
    changes.push_back(alert.firing);
    monitor.advance_to(Timestamp::max());
  });
  monitor.push(readings({{1min, 9}, {11min, 9}}));
  monitor.finish();
  EXPECT_THAT(changes, ElementsAre(true, false));
}

TEST(Library, RefusesBadRulesAndOptions) {
  EXPECT_THAT([] { static_cast<void>(rules_for("- {alert: A, expr: men(x) > 5}")); },
              ThrowsMessage<UsageError>(HasSubstr("mean")));
  EXPECT_THROW(Watcher(level_rules(), {.protocol = Protocol::rlv}), UsageError);
  EXPECT_THROW(Watcher(level_rules(), {.threads = -1}), UsageError);
  EXPECT_THROW(Watcher(level_rules(), {.shard = 3, .shards = 2}), UsageError);
}

}  // namespace
}  // namespace cbmon
