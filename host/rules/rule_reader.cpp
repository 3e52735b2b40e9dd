#include "host/rules/rule_reader.hpp"

#include <fmt/format.h>

#include "host/rules/ascii.hpp"
#include "host/rules/condition.hpp"
#include "host/rules/quantities.hpp"
#include "host/rules/record_test.hpp"
#include "host/rules/text_template.hpp"

namespace cbmon {
namespace {

[[noreturn]] void refuse_duration(const Setting& setting, const Extent& every) {
  setting.refuse(fmt::format(
      "a duration needs ticks in time, and `{0}` is {1}; make `{0}` a duration, or do without this one",
      setting.spell("every"), format_extent(every)));
}

Level read_clear(const Setting& setting, const Rule& rule) {
  if (rule.compares_difference) {
    setting.refuse("this needs a threshold that is a plain number; write the expression as `f - g > 0`");
  }
  const Level clear = setting.parse(parse_level);
  const bool fires_above =
      rule.comparison == Comparison::greater || rule.comparison == Comparison::greater_equal;
  if (fires_above ? clear.value > rule.threshold.value : clear.value < rule.threshold.value) {
    setting.refuse(fmt::format(
        "{} is on the wrong side of the threshold; a rule that fires {} {} must clear at or {} it",
        clear.value, fires_above ? "above" : "below", rule.threshold.value, fires_above ? "below" : "above"));
  }
  return clear;
}

void require_pairs(const Setting& setting, const Rule& rule) {
  if (!std::holds_alternative<PairSet>(rule.subject))
    setting.refuse("this applies only to a correlation of keywords; remove it");
}

void read_pair_keys(const Section& keys, const Extent& every, Rule& rule) {
  for (const std::string_view key : {"min_together", "min_nodes", "unless_before"}) {
    if (const Setting* setting = keys.find(key)) require_pairs(*setting, rule);
  }
  if (const Setting* setting = keys.find("min_together")) rule.min_together = setting->parse(parse_count);
  if (const Setting* setting = keys.find("min_nodes")) {
    rule.min_nodes = static_cast<std::uint32_t>(setting->parse(parse_count));
  }
  if (const Setting* setting = keys.find("unless_before")) {
    const Section parts(*setting, {"window", "above"});
    const Setting& period = parts.need("window", "28d");
    rule.unless_before = read_unless_before(*setting, period, parts.need("above", "0.1"), rule, every);
  }
}

void read_templates(const Section& keys, Rule& rule) {
  std::vector<Setting> templates;
  for (const auto& [key, texts] : {std::pair{"labels", &rule.labels}, {"annotations", &rule.annotations}}) {
    const Setting* map = keys.find(key);
    if (map == nullptr) continue;
    for (const Setting& entry : map->entries()) {
      if (entry.key().empty()) entry.refuse("the name is missing before the colon");
      texts->emplace_back(entry.key(), entry.text());
      templates.push_back(entry);
    }
  }
  // A template may name a label that is typed after it.
  for (const Setting& entry : templates)
    entry.parse([&](std::string_view text) { return TextTemplate(text, rule); });
}

}  // namespace

Time read_duration(const Setting& setting, const Extent& every) {
  const Time duration = setting.parse(parse_duration);
  if (duration != 0 && every.in_records()) refuse_duration(setting, every);
  return duration;
}

Extent read_window(const Setting& setting, const Extent& every) {
  const Extent window = setting.parse(parse_extent);
  if (window.in_records()) return window;
  if (every.in_records()) refuse_duration(setting, every);
  if (window.length % every.length != 0) {
    setting.refuse(fmt::format("{} is not a multiple of `{}`, which is {}; the next multiple is {}",
                               format_extent(window), setting.spell("every"), format_extent(every),
                               format_duration((window.length / every.length + 1) * every.length)));
  }
  return window;
}

UnlessBefore read_unless_before(const Setting& key, const Setting& period, const Setting& above,
                                const Rule& rule, const Extent& every) {
  require_pairs(key, rule);
  const Extent before = read_window(period, every);
  if (before.in_records() || rule.window.in_records()) {
    key.refuse("this looks at the time before the window, so both windows must be durations");
  }
  return {before.length, above.parse(parse_level)};
}

Rule read_rule(const Setting& item, const Extent& every, const std::optional<Extent>& window, Names names) {
  const Section keys(item,
                     {"alert", "expr", "window", "where", "min_count", "clear", "for", "keep_firing_for",
                      "min_together", "min_nodes", "unless_before", "labels", "annotations"});
  const Setting& name = keys.need("alert", "OilAndOpec");
  Rule rule = keys.need("expr", "mean(temp) > 30").parse([&](std::string_view text) {
    return compile_condition(text, names);
  });
  rule.name = trim(name.text());
  if (rule.name.empty()) name.refuse("the name is empty; give the rule one");

  const bool inherits_window = window && keys.find("window") == nullptr;
  rule.window = inherits_window
                    ? *window
                    : read_window(keys.need("window", every.in_records() ? "1000 records" : "7d"), every);
  if (const Setting* where = keys.find("where")) {
    rule.where = names.schema.test(
        where->parse([](std::string_view text) { return compile_test(parse_syntax(text)); }));
  }
  if (const Setting* count = keys.find("min_count"))
    rule.min_count = std::max<std::int64_t>(1, count->parse(parse_count));
  if (const Setting* clear = keys.find("clear")) rule.clear = read_clear(*clear, rule);
  if (const Setting* delay = keys.find("for")) rule.pending_for = read_duration(*delay, every);
  if (const Setting* delay = keys.find("keep_firing_for"))
    rule.keep_firing_for = read_duration(*delay, every);
  read_pair_keys(keys, every, rule);
  read_templates(keys, rule);
  return rule;
}

}  // namespace cbmon
