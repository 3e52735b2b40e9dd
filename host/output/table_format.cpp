#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "host/output/alert_format.hpp"
#include "host/output/wording.hpp"
#include "host/rules/text_template.hpp"

namespace cbmon {
namespace {

// A longer text pushes the rest of its own row aside, and is never cut.
constexpr std::size_t widest_name = 24;
constexpr std::size_t widest_pair = 28;
constexpr std::string_view pair_joint = " + ";

constexpr std::string_view red = "\x1b[31m";
constexpr std::string_view green = "\x1b[32m";
constexpr std::string_view bold = "\x1b[1m";
constexpr std::string_view plain = "\x1b[0m";

std::size_t pair_width(const PairSet& pairs) {
  if (pairs.kind == PairSet::Kind::all_words) return widest_pair;
  std::size_t longest = 0;
  for (const Keyword& keyword : pairs.keywords) longest = std::max(longest, keyword.spelling.size());
  return std::min(widest_pair, 2 * longest + pair_joint.size());
}

std::string evidence(const Alert& alert) {
  if (!alert.value) return std::string(describe(alert.reason));
  const std::string records = count_of(alert.records, "record");
  return alert.counts ? fmt::format("together in {} of {}", format_count(alert.counts->both), records)
                      : records;
}

class TableFormat : public AlertFormat {
 public:
  TableFormat(const RuleSet& rules, bool colour) : rules_(rules), colour_(colour) {
    tick_width_ = rules.every.in_records() ? std::string_view("100,000,000").size()
                                           : format_time(rules.every.length).size();
    for (const Rule& rule : rules.rules) {
      name_width_ = std::max(name_width_, std::min(widest_name, rule.name.size()));
      if (const auto* pairs = std::get_if<PairSet>(&rule.subject)) {
        pair_width_ = std::max({pair_width_, pair_width(*pairs), std::string_view("KEYWORDS").size()});
      }
      std::vector<Remark>& remarks = remarks_.emplace_back();
      for (const auto& [name, text] : rule.labels) remarks.emplace_back(name, TextTemplate(text, rule));
      for (const auto& [name, text] : rule.annotations) remarks.emplace_back(name, TextTemplate(text, rule));
    }
  }

  [[nodiscard]] std::string heading() const override {
    const std::string_view tick = rules_.every.in_records() ? "RECORD" : "TIME";
    return paint(row(tick, "STATE   ", "ALERT", "KEYWORDS", "VALUE") + "DETAILS", bold) + '\n';
  }

  std::string_view line(const Alert& alert) override {
    const std::string tick = rules_.every.in_records() ? format_count(alert.tick) : format_time(alert.tick);
    const std::string state = alert.firing ? paint("firing  ", red) : paint("resolved", green);
    const std::string pair = alert.a.empty() ? "" : fmt::format("{}{}{}", alert.a, pair_joint, alert.b);
    const std::string value = alert.value ? fmt::format("{:.4g}", *alert.value) : "-";
    line_ = row(tick, state, rules_.rules[alert.rule].name, pair, value) + evidence(alert);
    for (const auto& [name, text] : remarks_[alert.rule]) {
      line_ += printable(fmt::format("; {}: {}", name, text.render(alert.a, alert.b, alert.value)));
    }
    return line_ += '\n';
  }

 private:
  using Remark = std::pair<std::string, TextTemplate>;

  [[nodiscard]] std::string paint(const std::string& text, std::string_view style) const {
    return colour_ ? fmt::format("{}{}{}", style, text, plain) : text;
  }

  [[nodiscard]] std::string row(std::string_view tick, std::string_view state, std::string_view name,
                                std::string_view pair, std::string_view value) const {
    std::string cells =
        fmt::format("{:{}}  {}  {:{}}  ", tick, tick_width_, state, printable(name), name_width_);
    if (pair_width_ > 0) cells += fmt::format("{:{}}  ", printable(pair), pair_width_);
    return cells + fmt::format("{:>9}  ", value);
  }

  const RuleSet& rules_;
  bool colour_;
  std::size_t tick_width_ = 0;
  std::size_t name_width_ = std::string_view("ALERT").size();
  std::size_t pair_width_ = 0;                ///< 0 where no rule has keyword pairs
  std::vector<std::vector<Remark>> remarks_;  ///< each rule's labels and annotations
  std::string line_;
};

}  // namespace

std::unique_ptr<AlertFormat> table_format(const RuleSet& rules, bool colour) {
  return std::make_unique<TableFormat>(rules, colour);
}

}  // namespace cbmon
