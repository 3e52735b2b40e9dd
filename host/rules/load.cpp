#include "host/rules/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <set>

#include "cbmon/error.hpp"
#include "host/input/file.hpp"
#include "host/input/times.hpp"
#include "host/rules/limits.hpp"
#include "host/rules/quantities.hpp"
#include "host/rules/rule_reader.hpp"
#include "host/rules/setting.hpp"

namespace cbmon {
namespace {

std::vector<std::string> read_field_names(const Setting& setting) {
  std::vector<std::string> names;
  for (const Setting& item : setting.items()) names.push_back(item.text());
  if (names.empty() || std::ranges::any_of(names, &std::string::empty))
    setting.refuse("the field's name is missing");
  return names;
}

void read_fields(const Setting& setting, Schema& schema) {
  const Section keys(setting, {"time", "node", "text"});
  if (const Setting* time = keys.find("time")) schema.time_fields = read_field_names(*time);
  if (const Setting* text = keys.find("text")) schema.text_fields = read_field_names(*text);
  if (const Setting* node = keys.find("node")) {
    const std::vector<std::string> names = read_field_names(*node);
    if (names.size() > 1) node->refuse("one field names the node; only `time` and `text` take a list");
    schema.node_field = names[0];
  }
}

/// The reader would refuse the same values, but could not say where they were typed.
void read_time_key(const Setting& setting, std::string Schema::*member, Schema& schema) {
  schema.*member = setting.text();
  try {
    const TimeParser parser(schema);
  } catch (const UsageError& error) {
    setting.refuse(error.what());
  }
}

void read_input_keys(const Section& keys, Schema& schema) {
  if (const Setting* fields = keys.find("fields")) read_fields(*fields, schema);
  if (const Setting* format = keys.find("time_format")) read_time_key(*format, &Schema::time_format, schema);
  if (const Setting* zone = keys.find("time_zone")) read_time_key(*zone, &Schema::time_zone, schema);
  if (const Setting* missing = keys.find("missing")) {
    for (const Setting& item : missing->items())
      schema.missing.push_back(item.is_null() ? "null" : item.text());
  }
}

void read_rules(const Section& keys, const std::filesystem::path& folder, RuleSet& set) {
  std::optional<Extent> window;
  if (const Setting* setting = keys.find("window")) window = read_window(*setting, set.every);

  const Setting& list = keys.need("rules", "[{alert: Hot, expr: mean(temp) > 30}]");
  const std::vector<Setting> items = list.items();
  if (list.is_null() || items.empty())
    list.refuse("`rules` is empty; add `- alert: NAME` and its `expr` below it");

  SchemaBuilder schema(set.schema);
  KeywordLists lists(folder, schema, set);
  std::set<std::pair<std::string, decltype(Rule::labels)>> identities;
  std::uint64_t conditions = 0;
  for (const Setting& item : items) {
    const Rule& rule = set.rules.emplace_back(read_rule(item, set.every, window, {schema, lists}));
    if (!identities.emplace(rule.name, rule.labels).second) {
      item.refuse(
          fmt::format("an earlier rule is also called `{}`, so their alerts could not be told apart; "
                      "rename one, or give them different `labels`",
                      rule.name));
    }
    conditions += rule.conditions();
    if (conditions > max_conditions) {
      item.refuse(
          fmt::format("with this rule there are {} conditions, and the limit is {}; list fewer keywords, "
                      "or use all_pairs() with no file",
                      conditions, max_conditions));
    }
  }
}

Time read_max_age(const Setting& setting, const RuleSet& set) {
  const Time age = read_duration(setting, set.every);
  if (age == 0) setting.refuse("an age of 0 would leave every window empty; give a longer one");
  if (std::ranges::none_of(set.rules, [](const Rule& rule) { return rule.window.in_records(); })) {
    setting.refuse("this applies to windows in records, and no rule has one; remove it");
  }
  return age;
}

RuleSet read_rule_set(const Setting& document, const std::filesystem::path& folder) {
  for (const Setting& entry : document.entries()) {
    if (entry.key() != "groups") continue;
    entry.refuse("there are no groups here; put `rules` at the top, with `every` in place of `interval`");
  }
  const Section keys(
      document, {"window", "every", "rules", "fields", "time_format", "time_zone", "missing", "max_age"});
  RuleSet set;
  set.every = keys.need("every", "1h").parse(parse_extent);
  set.schema.needs_time = !set.every.in_records();
  read_input_keys(keys, set.schema);
  read_rules(keys, folder, set);
  if (const Setting* age = keys.find("max_age")) set.max_age = read_max_age(*age, set);
  return set;
}

std::string read_rules_file(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file && text.size() <= max_rules_bytes) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
    if (size == 0) break;
    text.append(block.data(), size);
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw UsageError(
        fmt::format("{}: cannot read the rules: {}; check the path", path.string(), std::strerror(errno)));
  }
  if (text.size() > max_rules_bytes) {
    throw UsageError(
        fmt::format("{}: a rules file may have {} MiB at most; put long lists in files of their own",
                    path.string(), max_rules_bytes >> 20U));
  }
  if (text.find('\n') == std::string::npos)
    std::ranges::replace(text, '\r', '\n');  // YAML allows it; yaml-cpp not
  return text;
}

}  // namespace

RuleSet load_rules(const std::filesystem::path& path) {
  RuleSet set = parse_rules(read_rules_file(path), path.parent_path(), path.string());
  set.files.push_back(path);
  return set;
}

RuleSet parse_rules(const std::string& yaml, const std::filesystem::path& folder, const std::string& name) {
  return read_rule_set(parse_yaml(yaml, name), folder);
}

RuleSet make_rules(const InlineRules& typed) {
  YAML::Node document(typed.settings);
  document["fields"] = typed.fields;
  // The two parts of `unless_before` are options of their own, and are read apart so that messages name them.
  std::map<std::string, std::string> rule_keys;
  std::map<std::string, std::string> unless_keys;
  for (const auto& key : typed.rule_keys)
    (key.first.starts_with("unless_") ? unless_keys : rule_keys).insert(key);
  for (std::size_t i = 0; i < typed.expressions.size(); ++i) {
    YAML::Node rule(rule_keys);
    if (!rule_keys.contains("alert")) rule["alert"] = fmt::format("Rule{}", i + 1);
    rule["expr"] = typed.expressions[i];
    document["rules"].push_back(rule);
  }
  RuleSet set = read_rule_set(Setting(document, ""), {});
  if (unless_keys.empty()) return set;

  const Section parts(Setting(YAML::Node(unless_keys), ""), {"unless_before", "unless_above"});
  const Setting& period = parts.need("unless_before", "28d");
  for (Rule& rule : set.rules)
    rule.unless_before =
        read_unless_before(period, period, parts.need("unless_above", "0.1"), rule, set.every);
  return set;
}

}  // namespace cbmon
