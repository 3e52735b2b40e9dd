#include "host/report/run_report.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "host/output/stats_json.hpp"
#include "host/report/curves.hpp"
#include "host/report/page.hpp"
#include "host/rules/quantities.hpp"
#include "host/rules/text_template.hpp"

namespace cbmon {
namespace {

using Json = nlohmann::ordered_json;

// With the code and the rest, these keep a page under 5 MB.
constexpr std::size_t most_alerts = 20'000;
constexpr std::size_t alert_bytes = 2'000'000;
constexpr std::size_t curve_bytes = 2'000'000;
constexpr std::size_t most_moments = 2048;
constexpr std::size_t fewest_curve_points = 128;
constexpr std::size_t most_nodes = 100;

bool is_about_pairs(const Rule& rule) { return std::holds_alternative<PairSet>(rule.subject); }

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// A tick or a duration on the page's axis: in milliseconds, or in records.
Json position(const RuleSet& rules, std::int64_t tick) {
  constexpr std::int64_t millisecond = 1'000'000;
  if (rules.every.in_records()) return tick;
  return tick % millisecond == 0 ? Json(tick / millisecond) : Json(static_cast<double>(tick) / millisecond);
}

/// A correlation of keywords needs few digits. A formula may have any scale.
Json value_json(const Rule& rule, const std::optional<double>& value) {
  return value && is_about_pairs(rule) ? Json(std::round(*value * 1e4) / 1e4) : or_null(value);
}

/// The most that `value_json` takes in a list.
std::size_t value_bytes(const Rule& rule) { return is_about_pairs(rule) ? 8 : 25; }

Json rule_json(const RuleSet& rules, const Rule& rule) {
  const bool same_unit = rule.window.unit == rules.every.unit;
  return {{"name", shown_text(rule.name)},
          {"expr", shown_text(rule.text)},
          {"pairs", is_about_pairs(rule)},
          {"threshold", rule.threshold.value},
          {"clear", rule.clear ? Json(rule.clear->value) : Json()},
          {"window", format_extent(rule.window)},
          {"window_length", position(rules, (same_unit ? rule.window : rules.every).length)}};
}

/// The labels and annotations of an alert as it fired.
std::string remarks_of(const Rule& rule, const LoggedAlert& alert) {
  std::string text;
  for (const auto* templates : {&rule.labels, &rule.annotations}) {
    for (const auto& [name, value] : *templates) {
      text.append(text.empty() ? "" : "; ").append(name).append(": ");
      text += TextTemplate(value, rule).render(alert.condition.a, alert.condition.b, alert.value);
    }
  }
  return shown_text(text);
}

/// The alerts that a page shows, with their conditions and rules. Rows refer to each other by place.
class AlertTables {
 public:
  explicit AlertTables(const RuleSet& rules) : rules_(rules) {}

  [[nodiscard]] bool full() const { return bytes_ >= alert_bytes; }
  [[nodiscard]] const std::vector<ConditionName>& conditions() const { return conditions_; }
  [[nodiscard]] const Json& json() const { return json_; }

  void add(const LoggedAlert& alert) {
    const Rule& rule = rules_.rules[alert.condition.rule];
    add_row("alerts", {place_of(alert.condition), position(rules_, alert.start),
                       alert.end ? position(rules_, *alert.end) : Json(), value_json(rule, alert.value),
                       value_json(rule, alert.end_value), alert.records, remarks_of(rule, alert)});
  }

  /// Adds the condition if it is new.
  std::size_t place_of(const ConditionName& condition) {
    const auto [entry, is_new] = condition_places_.emplace(condition, conditions_.size());
    if (is_new) {
      conditions_.push_back(condition);
      add_row("conditions",
              {place_of_rule(condition.rule), shown_text(condition.a), shown_text(condition.b)});
    }
    return entry->second;
  }

 private:
  std::size_t place_of_rule(std::size_t rule) {
    const auto [entry, is_new] = rule_places_.emplace(rule, rule_places_.size());
    if (is_new) add_row("rules", rule_json(rules_, rules_.rules[rule]));
    return entry->second;
  }

  void add_row(const char* table, Json row) {
    bytes_ += size_in_page(row.dump()) + 1;
    json_[table].push_back(std::move(row));
  }

  const RuleSet& rules_;
  Json json_{{"rules", Json::array()}, {"conditions", Json::array()}, {"alerts", Json::array()}};
  std::vector<ConditionName> conditions_;
  std::map<ConditionName, std::size_t> condition_places_;
  std::map<std::size_t, std::size_t> rule_places_;
  std::size_t bytes_ = 0;
};

/// How near a rule came to firing is worth seeing too, where it has but one condition.
void add_single_conditions(const RuleSet& rules, AlertTables& tables) {
  for (std::size_t index = 0; index < rules.rules.size() && !tables.full(); ++index) {
    if (rules.rules[index].conditions() != 1) continue;
    ConditionName condition{index, "", ""};
    if (const auto* set = std::get_if<PairSet>(&rules.rules[index].subject)) {
      const auto [a, b] = set->pairs.empty() ? std::pair(0U, 1U) : set->pairs.front();
      condition = {index, set->keywords[a].spelling, set->keywords[b].spelling};
    }
    tables.place_of(condition);
  }
}

/// Curves for as many of the first conditions as fit, at as many of the moments as then fit.
Json curves_json(const RuleSet& rules, KeptInput& input, std::uint32_t deal_nodes,
                 std::vector<ConditionName> conditions, const EvenSample<RunReport::Moment>& moments) {
  const std::size_t points = std::min(moments.items().size(), fewest_curve_points);
  std::size_t count = 0;
  std::size_t bytes_a_tick = 1;
  while (count < conditions.size() && bytes_a_tick * points < curve_bytes)
    bytes_a_tick += value_bytes(rules.rules[conditions[count++].rule]);
  conditions.resize(count);

  EvenSample<std::int64_t> ticks(std::max(fewest_curve_points, curve_bytes / bytes_a_tick / 2 * 2));
  for (const RunReport::Moment& moment : moments.items()) ticks.add(moment.at);
  const std::vector<Curve> curves = trace_curves(rules, input, deal_nodes, conditions, ticks.items());

  Json json{{"stride", ticks.stride() * moments.stride()}, {"at", Json::array()}, {"values", Json::array()}};
  for (const std::int64_t tick : ticks.items()) json["at"].push_back(position(rules, tick));
  for (std::size_t i = 0; i < count; ++i) {
    Json& values = json["values"].emplace_back(Json::array());
    for (const auto& value : curves[i]) values.push_back(value_json(rules.rules[conditions[i].rule], value));
  }
  return json;
}

Json busiest_nodes(const RunResult& result) {
  const std::vector<std::uint64_t>& bytes = result.engine.node_bytes;
  std::vector<std::size_t> nodes(bytes.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::stable_sort(nodes, std::greater(), [&](std::size_t node) { return bytes[node]; });
  nodes.resize(std::min(nodes.size(), most_nodes));
  Json json = Json::array();
  for (const std::size_t node : nodes) {
    const std::string name = result.nodes_dealt ? std::to_string(node + 1) : result.input.nodes[node];
    json.push_back({{"name", shown_text(name)}, {"bytes", bytes[node]}});
  }
  return json;
}

}  // namespace

RunReport::RunReport(const RuleSet& rules)
    : rules_(&rules), log_(rules, most_alerts), moments_(most_moments) {}

void RunReport::attach(EngineOptions& options, AlertHandlers& alerts) {
  alerts.add = [this, add = alerts.add](const Alert& alert) {
    add(alert);
    log_.add(alert);
    ++(alert.firing ? fired_ : resolved_);
  };
  alerts.discard = [this, discard = alerts.discard] {
    discard();
    *this = RunReport(*rules_);
  };
  options.after_tick = [this, after_tick = options.after_tick](const TickReport& tick) {
    if (after_tick) after_tick(tick);
    moments_.add({tick.at, tick.bytes, tick.forward_bytes, fired_, resolved_});
  };
}

std::string RunReport::page(const RunOptions& options, const RunResult& result, KeptInput& input) {
  const RuleSet& rules = *rules_;
  AlertTables tables(rules);
  for (const LoggedAlert& alert : log_.finish()) {
    if (!tables.full()) tables.add(alert);
  }
  add_single_conditions(rules, tables);

  Json json = tables.json();
  json["in_records"] = rules.every.in_records();
  json["every"] = format_extent(rules.every);
  json["stats"] = stats_object(result);
  json["nodes"] = busiest_nodes(result);
  json["curves"] = curves_json(rules, input, options.engine.deal_nodes, tables.conditions(), moments_);
  json["moments"] = Json::array();
  for (const auto& [at, bytes, forward_bytes, fired, resolved] : moments_.items())
    json["moments"].push_back({position(rules, at), bytes, forward_bytes, fired, resolved});
  return report_page("run", options.inputs, json.dump(), result.input.notes);
}

}  // namespace cbmon
