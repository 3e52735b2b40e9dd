#include "host/replay/identity.hpp"

#include <fmt/core.h>

#include <array>

#include "host/state/format.hpp"

namespace cbmon {
namespace {

/// A list of values in which no two lists look alike.
class Description {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_text(fmt::format("{}", values)), ...);
  }
  void add_all(const std::vector<std::string>& texts) {
    add(texts.size());
    for (const std::string& each : texts) add_text(each);
  }

  std::string text;

 private:
  void add_text(const std::string& value) { text += fmt::format("{}:{}", value.size(), value); }
};

void add_terms(const Expression& expression, const Schema& schema, Description& lists) {
  for (const std::uint32_t keyword : expression.keywords) lists.add(schema.keywords[keyword]);
  for (const Expression& argument : expression.args) add_terms(argument, schema, lists);
}

/// Of what the files that the rule names held.
std::uint32_t checksum_of_lists(const Rule& rule, const Schema& schema) {
  Description lists;
  if (const auto* set = std::get_if<PairSet>(&rule.subject)) {
    for (const Keyword& keyword : set->keywords) lists.add(keyword.spelling);
    for (const auto& [a, b] : set->pairs) lists.add(a, b);
  } else {
    add_terms(std::get<Expression>(rule.subject), schema, lists);
  }
  return checksum_of(lists.text);
}

}  // namespace

std::string identity_of(const Rule& rule, const RuleSet& set, std::uint32_t deal_nodes) {
  const Schema& schema = set.schema;
  Description it;
  it.add(rule.name, rule.text, checksum_of_lists(rule, schema), rule.labels.size());
  for (const auto& [name, value] : rule.labels) it.add(name, value);
  it.add(rule.clear.has_value(), rule.clear.value_or(Level{}).value, rule.pending_for, rule.keep_firing_for);
  it.add(rule.min_count, rule.min_together, rule.min_nodes);
  const UnlessBefore before = rule.unless_before.value_or(UnlessBefore{});
  it.add(before.window, before.above.value, rule.where ? identity_of(schema.tests[*rule.where]) : "");
  it.add(rule.window.in_records(), rule.window.length,
         rule.window.in_records() ? set.max_age.value_or(0) : 0);
  it.add(set.every.in_records(), set.every.length, deal_nodes);
  it.add(schema.node_field, schema.time_format, schema.time_zone);
  for (const auto* texts : {&schema.time_fields, &schema.text_fields, &schema.missing}) it.add_all(*texts);
  return it.text;
}

std::string identity_of(const RecordTest& test) {
  constexpr std::array operators{"==", "!=", ">", ">=", "<", "<=", "and", "or", "not"};
  Description it;
  it.add(operators[static_cast<std::size_t>(test.op)], test.field,
         std::holds_alternative<double>(test.literal));
  std::visit([&](const auto& literal) { it.add(literal); }, test.literal);
  for (const RecordTest& part : test.parts) it.add(identity_of(part));
  return it.text;
}

}  // namespace cbmon
