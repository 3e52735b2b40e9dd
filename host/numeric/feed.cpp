#include "host/numeric/feed.hpp"

#include <algorithm>

#include "host/window/streams.hpp"

namespace cbmon::numeric {
namespace {

using Op = Expression::Op;

void note_inputs(const Expression& formula, Inputs& inputs) {
  if (formula.op == Op::field) inputs.fields.push_back(formula.index);
  if (formula.op == Op::contains) inputs.keywords.push_back(formula.index);
  if (formula.op == Op::terms) inputs.tests.push_back(formula.index);
  inputs.keywords.insert(inputs.keywords.end(), formula.keywords.begin(), formula.keywords.end());
  for (const Expression& arg : formula.args) note_inputs(arg, inputs);
}

void renumber_keywords(Expression& formula, const std::vector<std::uint32_t>& keywords) {
  const auto renumber = [&](std::uint32_t& id) {
    id = static_cast<std::uint32_t>(std::ranges::lower_bound(keywords, id) - keywords.begin());
  };
  if (formula.op == Op::contains) renumber(formula.index);
  std::ranges::for_each(formula.keywords, renumber);
  for (Expression& arg : formula.args) renumber_keywords(arg, keywords);
}

}  // namespace

Feed::Feed(const RuleSet& rules, std::vector<std::size_t> members)
    : selection_(rules.rules[members[0]].where) {
  for (const std::size_t index : members)
    note_inputs(std::get<Expression>(rules.rules[index].subject), inputs_);
  inputs_.value_width = rules.schema.numbers.size();
  inputs_.test_width = rules.schema.tests.size();
  sort_distinct(inputs_.fields);
  sort_distinct(inputs_.tests);
  sort_distinct(inputs_.keywords);
  if (inputs_.keywords.size() != rules.schema.keywords.size() || rules.schema.every_word) {
    selection_.keep_keywords(inputs_.keywords);
  }

  std::ranges::stable_sort(members, {}, [&](std::size_t index) { return rules.rules[index].window.length; });
  for (const std::size_t index : members) {
    const Rule& rule = rules.rules[index];
    const auto condition = static_cast<std::uint32_t>(rules_.size());
    if (views_.empty() || views_.back().window != rule.window) views_.push_back({rule.window, condition});
    views_.back().last = condition + 1;
    Expression formula = std::get<Expression>(rule.subject);
    renumber_keywords(formula, inputs_.keywords);
    rules_.push_back({index, &rule, Function(std::move(formula), rule.min_count)});
  }
  ensemble_.emplace(rules_);
}

std::vector<std::shared_ptr<const Feed>> plan_feeds(const RuleSet& rules,
                                                    std::span<const std::size_t> members) {
  std::vector<std::shared_ptr<const Feed>> feeds;
  for (const auto& stream : share_streams(rules, members))
    feeds.push_back(std::make_shared<Feed>(rules, stream));
  return feeds;
}

}  // namespace cbmon::numeric
