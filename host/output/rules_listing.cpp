#include "host/output/rules_listing.hpp"

#include <fmt/format.h>

#include "host/output/wording.hpp"
#include "host/rules/quantities.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

constexpr std::size_t expression_bytes = 100;

/// Without commas between the digits, as scripts read this count.
std::string count_conditions(std::uint64_t listed, bool all_words) {
  std::string count = fmt::format("{} condition{}", listed, listed == 1 ? "" : "s");
  if (!all_words) return count;
  return listed == 0 ? "a condition for every two words" : count + " and one for every two words";
}

std::string settings_of(const Rule& rule) {
  std::string text = fmt::format("window {}, min_count {}", format_extent(rule.window), rule.min_count);
  if (rule.clear) text += fmt::format(", clear {}", rule.clear->value);
  if (rule.pending_for > 0) text += ", for " + format_duration(rule.pending_for);
  if (rule.keep_firing_for > 0) text += ", keep_firing_for " + format_duration(rule.keep_firing_for);
  return text;
}

}  // namespace

std::string list_rules(const RuleSet& rules) {
  std::string text;
  std::uint64_t conditions = 0;
  for (const Rule& rule : rules.rules) {
    text += fmt::format("{}: {}\n    {}; {}\n", printable(rule.name), excerpt(rule.text, expression_bytes),
                        count_conditions(rule.conditions(), rule.conditions() == 0), settings_of(rule));
    conditions += rule.conditions();
  }
  return text + fmt::format("OK: {} with {}, checked every {}\n", count_of(rules.rules.size(), "rule"),
                            count_conditions(conditions, rules.schema.every_word),
                            format_extent(rules.every));
}

}  // namespace cbmon
