#include "host/rules/condition.hpp"

#include <algorithm>
#include <array>

#include "host/rules/ascii.hpp"
#include "host/rules/formula.hpp"
#include "host/rules/keyword_pairs.hpp"
#include "host/rules/quantities.hpp"

namespace cbmon {
namespace {

constexpr std::uint64_t correlation_min_count = 10;

Comparison comparison_of(const Syntax& syntax, std::string_view text) {
  for (std::size_t i = 0; i < comparison_symbols.size(); ++i) {
    if (syntax.is_operation(comparison_symbols[i])) return static_cast<Comparison>(i);
  }
  if (syntax.is_operation("and") || syntax.is_operation("or") || syntax.is_operation("not")) {
    throw Mistake(syntax.place,
                  "a rule has one comparison; write a rule for each, and use `where` to select records");
  }
  const bool is_other_test =
      syntax.is_operation("==") || syntax.is_operation("!=") || syntax.is_operation("in");
  throw Mistake(is_other_test ? syntax.place : Place{text.size()},
                "a rule compares with a threshold by >, >=, < or <=, as in `... > 0.4`");
}

Comparison mirror(Comparison comparison) {
  constexpr std::array mirrored{Comparison::less, Comparison::less_equal, Comparison::greater,
                                Comparison::greater_equal};
  return mirrored[static_cast<std::size_t>(comparison)];
}

/// Whether `expression` uses the statistic `name` or, if that is empty, any statistic.
bool uses_statistic(const Expression& expression, std::string_view name = "") {
  if (expression.op == Expression::Op::statistic) return name.empty() || expression.name == name;
  return std::ranges::any_of(expression.args,
                             [&](const Expression& arg) { return uses_statistic(arg, name); });
}

void set_pairs(Rule& rule, const Syntax& subject, const Syntax& threshold, Names names) {
  if (threshold.kind != Syntax::Kind::number) {
    throw Mistake(threshold.place, "a correlation of keywords is compared with a plain number, such as 0.4");
  }
  PairSet pairs = compile_pairs(subject, names);
  const bool needs_co_occurrence = (rule.comparison == Comparison::greater && rule.threshold.value >= 0) ||
                                   (rule.comparison == Comparison::greater_equal && rule.threshold.value > 0);
  if (pairs.kind == PairSet::Kind::all_words && !needs_co_occurrence) {
    throw Mistake(threshold.place,
                  "this could hold for words that never occur together, of which there is no end; "
                  R"(use > with a positive threshold, or list the keywords: all_pairs("file"))");
  }
  rule.subject = std::move(pairs);
  rule.min_count = correlation_min_count;
}

void set_formula(Rule& rule, const Syntax& subject, const Syntax& threshold, Names names) {
  Expression formula = compile_formula(subject, names);
  if (threshold.kind != Syntax::Kind::number) {
    Expression difference;
    difference.op = Expression::Op::subtract;
    difference.args = {std::move(formula), compile_formula(threshold, names)};
    formula = std::move(difference);
    rule.compares_difference = true;
  }
  if (!uses_statistic(formula)) {
    throw Mistake(subject.place,
                  R"(this does not depend on the data; use a function such as mean(x) or share("oil"))");
  }
  if (uses_statistic(formula, "correlation")) rule.min_count = correlation_min_count;
  rule.subject = std::move(formula);
}

}  // namespace

Rule compile_condition(std::string_view text, Names names) {
  const Syntax syntax = parse_syntax(text);
  Rule rule;
  rule.text = trim(text);
  rule.comparison = comparison_of(syntax, text);

  const bool threshold_first = syntax.args[0].kind == Syntax::Kind::number;
  const Syntax& subject = syntax.args[threshold_first ? 1 : 0];
  const Syntax& threshold = syntax.args[threshold_first ? 0 : 1];
  if (threshold_first) rule.comparison = mirror(rule.comparison);
  if (threshold.kind == Syntax::Kind::number) rule.threshold = level_of(threshold);

  if (is_keyword_correlation(subject)) {
    set_pairs(rule, subject, threshold, names);
  } else {
    set_formula(rule, subject, threshold, names);
  }
  return rule;
}

}  // namespace cbmon
