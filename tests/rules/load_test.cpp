#include <gmock/gmock.h>

#include "host/rules/quantities.hpp"
#include "host/rules/text_template.hpp"
#include "tests/input/folder.hpp"
#include "tests/rules/typed.hpp"

namespace cbmon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

constexpr Time hour = 3'600'000'000'000;
constexpr const char* oil = R"(correlation("oil", "opec") > 0.4)";

TEST(Rules, ReadsEveryKey) {
  const RuleSet set = parse_rules(R"(
window: 7d
every: 6h
fields: {time: [Date, Time], node: site, text: [title, body]}
time_format: "%d/%m/%Y %H.%M.%S"
time_zone: Europe/Rome
missing: [-200, n/a]
max_age: 1h
rules:
  - alert: OilAndOpec
    expr: correlation("Oil", "opec") >= 0.40
    min_count: 5
    clear: 0.35
    for: 12h
    keep_firing_for: 1d
    window: 14d
    where: lang == "en"
    min_together: 20
    min_nodes: 3
    unless_before: {window: 28d, above: 0.1}
    labels: {severity: page}
    annotations: {summary: "{{ $labels.a }}"}
  - alert: Oily
    expr: share("OIL") < 0.1
    window: 1 record
    where: lang == 'en'
)");
  EXPECT_EQ(set.every, (Extent{Extent::Unit::time, 6 * hour}));
  EXPECT_EQ(set.max_age, hour);
  EXPECT_THAT(set.schema.time_fields, ElementsAre("Date", "Time"));
  EXPECT_THAT(set.schema.text_fields, ElementsAre("title", "body"));
  EXPECT_EQ(set.schema.node_field, "site");
  EXPECT_EQ(set.schema.time_format, "%d/%m/%Y %H.%M.%S");
  EXPECT_EQ(set.schema.time_zone, "Europe/Rome");
  EXPECT_THAT(set.schema.missing, ElementsAre("-200", "n/a"));
  EXPECT_THAT(set.schema.keywords, ElementsAre("oil", "opec"));
  EXPECT_EQ(set.schema.tests.size(), 1U);

  const Rule& rule = set.rules.at(0);
  EXPECT_EQ(std::get<PairSet>(rule.subject).keywords[0].spelling, "Oil");
  EXPECT_EQ(rule.comparison, Comparison::greater_equal);
  EXPECT_EQ(std::pair(rule.threshold.digits, rule.threshold.exponent), std::pair(std::int64_t{4}, -1));
  EXPECT_EQ(rule.min_count, 5U);
  EXPECT_EQ(rule.clear.value().value, 0.35);
  EXPECT_EQ(rule.pending_for, 12 * hour);
  EXPECT_EQ(rule.keep_firing_for, 24 * hour);
  EXPECT_EQ(rule.window.length, 14 * 24 * hour);
  EXPECT_EQ(rule.min_together, 20U);
  EXPECT_EQ(rule.min_nodes, 3U);
  EXPECT_EQ(rule.unless_before.value().window, 28 * 24 * hour);
  EXPECT_EQ(rule.unless_before.value().above.value, 0.1);
  EXPECT_THAT(rule.labels, ElementsAre(Pair("severity", "page")));
  EXPECT_EQ(set.rules.at(1).window, (Extent{Extent::Unit::records, 1}));
}

TEST(Rules, CorrelationsNeedTenRecordsByDefault) {
  EXPECT_EQ(parse_rules(rule_file(oil)).rules[0].min_count, 10U);
  EXPECT_EQ(parse_rules(rule_file("abs(correlation(x, y)) > 0.5")).rules[0].min_count, 10U);
  EXPECT_EQ(parse_rules(rule_file("variance(x) > 0.5")).rules[0].min_count, 1U);
}

TEST(Rules, NamesTheLineAndCauseOfEachMistake) {
  const std::string one_rule = "rules: [{alert: A, expr: mean(x) > 1}]\n";
  const std::string by_records = "every: 10 records\nwindow: 5 records\n";
  const std::vector<Example> examples{
      {rule_file(oil, "treshold: 2"), "r.yaml:6: treshold: there is no such key"},
      {rule_file(oil, "min-count: 2"), "did you mean `min_count`?"},
      {rule_file(oil, "alert: B"), "r.yaml:6: alert: this key was already given on line 4"},
      {rule_file(oil, "clear: 0.5"), "r.yaml:6: clear: 0.5 is on the wrong side"},
      {rule_file("mean(x) < 1", "clear: 0.5"), "wrong side"},
      {rule_file("mean(x) < mean(y)", "clear: 1"), "plain number"},
      {rule_file(oil, "clear:"), "r.yaml:6: clear: the value is missing"},
      {rule_file(oil, "window: 90m"), "1h30m is not a multiple of `every`, which is 1h"},
      {rule_file(oil, "window: 100"), "needs a unit"},
      {rule_file(oil, "window: 0 records"), "more than 0"},
      {rule_file(oil, "min_count: -1"), "whole number"},
      {rule_file("mean(x) > 1", "min_nodes: 2"), "only to a correlation of keywords"},
      {rule_file(oil, "unless_before: {window: 28d}"), "`above` is missing"},
      {rule_file(oil, "unless_before: {window: 9 records, above: 0}"), "must be durations"},
      {rule_file(oil, "labels: {x: '{{ $labels.c }}'}"), "no label `c`"},
      {rule_file(oil, "labels: {x: {{ $value }}}"), "'single quotes'"},
      {rule_file(oil, R"(labels: {x: '{{ $value | printf "%s" }}'})"), "printf takes one"},
      {rule_file(oil) + "  - {alert: A, expr: mean(x) > 1}", "r.yaml:7: an earlier rule is also called `A`"},
      {rule_file(oil) + "max_age: 1h", "no rule has one"},
      {rule_file(oil) + "time_zone: Mars/Olympus", "r.yaml:7: time_zone:"},
      {rule_file(oil) + "---\nevery: 1h", "second YAML document"},
      {rule_file("share(\"caf\xE9\") > 1"), "UTF-8"},
      {"every: 10 records\nwindow: 1h\n" + one_rule, "r.yaml:2: window: a duration needs ticks in time"},
      {by_records + "max_age: 1h\n" + one_rule, "r.yaml:3: max_age: a duration needs ticks in time"},
      {by_records + "rules: [{alert: A, expr: mean(x) > 1, for: 1h}]", "for: a duration needs ticks in time"},
      {"every: 1h\n" + one_rule, "`window` is missing"},
      {"window: 1h\n" + one_rule, "`every` is missing"},
      {by_records + "rules:\n", "`rules` is empty"},
      {"\xEF\xBB\xBF" + rule_file(oil, "where: ! (a == 1)"), "begins with !"},
      {", every: 1h", "stray comma"},
      {"groups: []", "there are no groups"},
      {"every: [1h\n", "not valid YAML"},
      {"# nothing\n", "the file is empty"},
  };
  for (const Example& example : examples) EXPECT_THAT(refusal_of(example.typed), HasSubstr(example.expected));
}

TEST(Rules, ReadsAFileAsWindowsSavesIt) {
  const Folder folder;
  const RuleSet set = load_rules(folder.write(
      "r.yaml",
      "\xEF\xBB\xBFwindow: 2 records\r\nevery: 1 record\r\nrules:\r\n- alert: A\r\n  expr: mean(x) > 1\r\n"));
  EXPECT_EQ(set.rules.at(0).text, "mean(x) > 1");
  EXPECT_FALSE(set.schema.needs_time);
}

TEST(Rules, RefusesAFileThatCannotBeRead) {
  const Folder folder;
  EXPECT_THAT(refusal_from([&] { load_rules(folder.path("none")); }), HasSubstr("none: cannot read"));
  EXPECT_THAT(refusal_from([&] { load_rules(folder.path("")); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_from([&] { load_rules("/dev/zero"); }), HasSubstr("4 MiB at most"));
}

TEST(Rules, ComeFromACommandLine) {
  InlineRules typed{
      {oil, "mean(x) > 1"}, {{"window", "1d"}, {"every", "1h"}}, {{"min_count", "3"}}, {{"node", {"site"}}}};
  const RuleSet set = make_rules(typed);
  EXPECT_EQ(set.rules.at(1).name, "Rule2");
  EXPECT_EQ(set.rules.at(1).min_count, 3U);
  EXPECT_EQ(set.schema.node_field, "site");

  typed.rule_keys["min_count"] = "many";
  EXPECT_THAT(refusal_from([&] { make_rules(typed); }), testing::StartsWith("--min-count: `many` is not"));
}

TEST(Quantities, ReadsLengthsAsPeopleTypeThem) {
  const std::vector<Example> examples{{"1h30m", "1h30m"},
                                      {"1.5 hours", "1h30m"},
                                      {"2w", "14d"},
                                      {"7 Days", "7d"},
                                      {"1y", "365d"},
                                      {"90 s", "1m30s"},
                                      {"1m 5ms", "1m5ms"},
                                      {"6,700 records", "6700 records"},
                                      {"1 Records", "1 record"}};
  for (const Example& example : examples)
    EXPECT_EQ(format_extent(parse_extent(example.typed)), example.expected);
  for (const char* text : {"", "1M", "1 month", "30m1h", "1h1h", "-1h", "0s", "0.5ms", "101y",
                           "99999999999999999y", "1.5 records", "1,5 records", "records", "1..2h"}) {
    EXPECT_THROW(parse_extent(text), Mistake) << text;
  }
}

TEST(Quantities, KeepsALevelAsTyped) {
  const auto exactly = [](const char* text) {
    return std::pair(parse_level(text).digits, parse_level(text).exponent);
  };
  EXPECT_THAT(exactly("0.64"), Pair(64, -2));
  EXPECT_THAT(exactly("-012.500e+3"), Pair(-125, 2));
  EXPECT_THAT(exactly("2.5%"), Pair(25, -3));
  EXPECT_THAT(exactly("-0.0"), Pair(0, 0));
  EXPECT_EQ(parse_level("0.1").value, 0.1);
  for (const char* text : {"", ".", "1e", "nan", "0,4", "1 2", "0.1234567890123456789"}) {
    EXPECT_THROW(parse_level(text), Mistake) << text;
  }
}

TEST(TextTemplate, FillsInLabelsAndTheValue) {
  const Rule rule = parse_rules(rule_file(oil, "labels: {team: desk}")).rules[0];
  const std::vector<Example> examples{
      {"{{ $labels.a }}/{{.Labels.b}} for {{ $labels.team }} by {{ $labels.alertname }}",
       "x/{{y}} for desk by A"},
      {"{{ $value }} costs $value", "1234.5 costs $value"},
      {R"({{ $value | printf "%.2f%%" }} {{ printf "%.0e" $value }})", "1234.50% 1e+03"},
      {"{{ $value | humanize }} {{ humanizePercentage $value }}", "1.234k 1.234e+05%"},
  };
  for (const Example& example : examples) {
    EXPECT_EQ(TextTemplate(example.typed, rule).render("x", "{{y}}", 1234.5), example.expected);
  }
  EXPECT_EQ(TextTemplate("{{ $value }}", rule).render("", "", std::nullopt), "NaN");
}

}  // namespace
}  // namespace cbmon
