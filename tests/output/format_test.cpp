#include <gmock/gmock.h>

#include "host/output/alert_format.hpp"
#include "host/output/progress.hpp"
#include "host/output/summary.hpp"
#include "host/output/wording.hpp"
#include "tests/rules/typed.hpp"

namespace cbmon {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Time second = 1'000'000'000;
constexpr const char* oil = R"(correlation("oil", "opec") > 0.4)";

Alert pair_alert() {
  Alert alert;
  alert.tick = 86'400 * second;
  alert.since = 3'600 * second;
  alert.firing = true;
  alert.value = 0.4312;
  alert.records = 1000;
  alert.counts = PairCounts{40, 30, 15};
  alert.a = "oil";
  alert.b = "opec";
  return alert;
}

TEST(JsonFormat, WritesAPairAlert) {
  const RuleSet rules = parse_rules(rule_file(
      oil,
      "clear: 0.3\n    labels: {team: desk}\n    annotations: {say: '{{ $labels.a }} at {{ $value }}'}"));
  EXPECT_EQ(json_format(rules)->line(pair_alert()),
            R"({"time":"1970-01-02T00:00:00Z","alert":"A","state":"firing",)"
            R"("labels":{"a":"oil","b":"opec","team":"desk"},"value":0.4312,"threshold":0.4,"clear":0.3,)"
            R"("since":"1970-01-01T01:00:00Z","counts":{"records":1000,"a":40,"b":30,"both":15},)"
            R"("annotations":{"say":"oil at 0.4312"}})"
            "\n");
}

TEST(JsonFormat, SaysWhyAValueIsUndefined) {
  const RuleSet rules =
      parse_rules("{window: 1 record, every: 5 records, rules: [{alert: V, expr: mean(x) > 1}]}");
  Alert alert;
  alert.tick = 10;
  alert.since = 5;
  EXPECT_EQ(json_format(rules)->line(alert),
            R"({"record":10,"alert":"V","state":"resolved","labels":{},"value":null,)"
            R"("reason":"fewer records than min_count","threshold":1,"since":5,"counts":{"records":0}})"
            "\n");
}

TEST(JsonFormat, EscapesKeywordsAndLetsARulesLabelWin) {
  const RuleSet rules = parse_rules(rule_file(oil, "labels: {b: mine}"));
  Alert alert = pair_alert();
  alert.a = "\"é\\\n\x1b";
  EXPECT_THAT(std::string(json_format(rules)->line(alert)),
              HasSubstr(R"("labels":{"a":"\"é\\\n\u001b","b":"mine"})"));
}

TEST(TableFormat, AlignsItsColumns) {
  const RuleSet rules = parse_rules(rule_file(oil));
  const auto table = table_format(rules, false);
  EXPECT_EQ(table->heading(), "TIME                  STATE     ALERT  KEYWORDS         VALUE  DETAILS\n");
  EXPECT_EQ(
      table->line(pair_alert()),
      "1970-01-02T00:00:00Z  firing    A      oil + opec      0.4312  together in 15 of 1,000 records\n");
}

TEST(TableFormat, KeepsUsersTextFromActingOnTheTerminal) {
  RuleSet rules = parse_rules(rule_file(oil, R"(annotations: {say: "\e[2J{{ $labels.a }}"})"));
  rules.rules[0].name = "\x1b[1m";
  Alert alert = pair_alert();
  alert.a = "\x1b]0;x\a\xC2\x9B";
  const std::string line(table_format(rules, false)->line(alert));
  EXPECT_EQ(line.find_first_of("\x1b\a\x9B"), std::string::npos);
  EXPECT_THAT(line, HasSubstr(R"(\x1B]0;x\x07)"));
}

TEST(Wording, WritesTimesAndAmounts) {
  EXPECT_EQ(format_time(541'663'200 * second), "1987-03-02T06:00:00Z");
  EXPECT_EQ(format_time(-second / 2), "1969-12-31T23:59:59.500Z");
  EXPECT_EQ(format_time(1), "1970-01-01T00:00:00.000000001Z");
  EXPECT_EQ(count_of(1'234'567, "node"), "1,234,567 nodes");
  EXPECT_EQ(format_bytes(999), "999 B");
  EXPECT_EQ(format_bytes(999'600), "1 MB");
  EXPECT_EQ(format_bytes(1'234'000'000), "1.23 GB");
}

TEST(Progress, GivesTheRateAndTheTimeLeft) {
  EXPECT_EQ(progress_line(250'000'000, 1'000'000'000, 25), "[#####...............]  25%  10 MB/s  1:15 left");
  EXPECT_EQ(progress_line(3'000'000, 0, 2), "3 MB read, 1.5 MB/s");
}

TEST(Summary, NamesWhatDeservesALook) {
  const RuleSet rules = parse_rules(rule_file(oil));
  RunResult result;
  EXPECT_THAT(summarize_run(rules, result), Not(HasSubstr("note:")));

  result.engine.unseen_keywords = {1};
  result.engine.undefined_rules = {0};
  result.engine.bytes = 500;
  result.engine.forward_bytes = 2000;
  result.input.skipped = 3;
  result.input.first_rejects = {{"in.jsonl", 7, "no time"}};
  const std::string summary = summarize_run(rules, result);
  EXPECT_THAT(summary, HasSubstr("1 keyword never occurred: opec\n"));
  EXPECT_THAT(summary, testing::ContainsRegex("1 rule never had a defined value.*: A\n"));
  EXPECT_THAT(summary, HasSubstr("left out 3 records\n  in.jsonl:7: no time\n  and 2 more"));
  EXPECT_THAT(summary, HasSubstr("2 kB (this run sent 0.25 times"));
}

}  // namespace
}  // namespace cbmon
