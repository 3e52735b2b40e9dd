#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <vector>

#include "host/output/alert_format.hpp"
#include "host/output/json_string.hpp"
#include "host/output/wording.hpp"
#include "host/rules/text_template.hpp"

namespace cbmon {
namespace {

/// The shortest digits that read back as the same number.
template <class Number>
void append_number(std::string& json, std::string_view before, Number number) {
  std::array<char, 32> digits;
  json.append(before).append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// A JSON object whose values are templates.
class TemplateObject {
 public:
  void add(std::string_view name, TextTemplate value) {
    std::string key = members_.empty() ? "" : ",";
    append_json_string(key, name);
    members_.push_back({key + ':', std::move(value)});
  }

  void append(std::string& json, const Alert& alert) const {
    json += '{';
    for (const Member& member : members_) {
      json += member.key;
      append_json_string(json, member.value.render(alert.a, alert.b, alert.value));
    }
    json += '}';
  }

 private:
  struct Member {
    std::string key;  ///< with its punctuation
    TextTemplate value;
  };
  std::vector<Member> members_;
};

/// The parts of a line that depend only on the rule.
struct RuleParts {
  explicit RuleParts(const Rule& rule) {
    append_json_string(name, rule.name);
    append_number(levels, R"(,"threshold":)", rule.threshold.value);
    if (rule.clear) append_number(levels, R"(,"clear":)", rule.clear->value);

    for (const std::string key : {"a", "b"}) {
      const bool overridden =
          std::ranges::any_of(rule.labels, [&](const auto& label) { return label.first == key; });
      if (overridden || !std::holds_alternative<PairSet>(rule.subject)) continue;
      labels.add(key, TextTemplate("{{ $labels." + key + " }}", rule));
    }
    for (const auto& [key, text] : rule.labels) labels.add(key, TextTemplate(text, rule));
    for (const auto& [key, text] : rule.annotations) annotations.add(key, TextTemplate(text, rule));
  }

  std::string name;
  std::string levels;
  TemplateObject labels;
  TemplateObject annotations;
};

/// Formats a tick once for all the alerts in a row that have it.
class TickText {
 public:
  explicit TickText(const Extent& every) : in_records_(every.in_records()) {}

  const std::string& of(std::int64_t tick) {
    if (tick_ != tick) text_ = in_records_ ? std::to_string(tick) : '"' + format_time(tick) + '"';
    tick_ = tick;
    return text_;
  }

 private:
  bool in_records_;
  std::optional<std::int64_t> tick_;
  std::string text_;
};

class JsonFormat : public AlertFormat {
 public:
  explicit JsonFormat(const RuleSet& rules)
      : rules_(rules),
        parts_(rules.rules.begin(), rules.rules.end()),
        tick_(rules.every),
        since_(rules.every) {}

  [[nodiscard]] std::string heading() const override { return ""; }

  std::string_view line(const Alert& alert) override {
    const RuleParts& parts = parts_[alert.rule];
    line_.assign(rules_.every.in_records() ? R"({"record":)" : R"({"time":)").append(tick_.of(alert.tick));
    line_.append(R"(,"alert":)").append(parts.name);
    line_.append(alert.firing ? R"(,"state":"firing","labels":)" : R"(,"state":"resolved","labels":)");
    parts.labels.append(line_, alert);
    append_value(alert);
    line_.append(parts.levels).append(R"(,"since":)").append(since_.of(alert.since));
    append_counts(alert);
    if (!rules_.rules[alert.rule].annotations.empty())
      parts.annotations.append(line_.append(R"(,"annotations":)"), alert);
    return line_.append("}\n");
  }

 private:
  void append_value(const Alert& alert) {
    if (alert.value) return append_number(line_, R"(,"value":)", *alert.value);
    append_json_string(line_.append(R"(,"value":null,"reason":)"), describe(alert.reason));
  }

  void append_counts(const Alert& alert) {
    append_number(line_, R"(,"counts":{"records":)", alert.records);
    if (alert.counts) {
      append_number(line_, R"(,"a":)", alert.counts->a);
      append_number(line_, R"(,"b":)", alert.counts->b);
      append_number(line_, R"(,"both":)", alert.counts->both);
    }
    line_ += '}';
  }

  const RuleSet& rules_;
  std::vector<RuleParts> parts_;
  TickText tick_;
  TickText since_;
  std::string line_;
};

}  // namespace

std::unique_ptr<AlertFormat> json_format(const RuleSet& rules) { return std::make_unique<JsonFormat>(rules); }

}  // namespace cbmon
