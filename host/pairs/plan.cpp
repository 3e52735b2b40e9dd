#include "host/pairs/plan.hpp"

#include <algorithm>

#include "host/pairs/correlation.hpp"
#include "host/window/streams.hpp"

namespace cbmon {
namespace {

const PairSet& pairs_of(const Rule& rule) { return std::get<PairSet>(rule.subject); }

/// Calls `visit(a, b)` with the feed's ids of each of a rule's pairs, in the rule's order.
template <class Visit>
void for_each_pair(const PairSet& set, const std::vector<std::uint32_t>& feed_keywords, Visit visit) {
  std::vector<std::uint32_t> ids;
  for (const Keyword& keyword : set.keywords) {
    const auto found = std::lower_bound(feed_keywords.begin(), feed_keywords.end(), keyword.id);
    ids.push_back(static_cast<std::uint32_t>(found - feed_keywords.begin()));
  }
  set.for_each_pair([&](std::uint32_t i, std::uint32_t j) { visit(ids[i], ids[j]); });
}

PairView& view_for(const Rule& rule, std::vector<PairView>& views) {
  const Time before = rule.unless_before ? rule.unless_before->window : 0;
  for (PairView& view : views) {
    if (view.window == rule.window && view.before == before) return view;
  }
  return views.emplace_back(PairView{rule.window, before, {}, {}});
}

PairFeed plan_feed(const RuleSet& rules, const std::vector<std::size_t>& members) {
  const std::vector<std::uint32_t> keywords = keywords_of(rules, members);
  Selection selection(rules.rules[members.front()].where);
  if (keywords.size() != rules.schema.keywords.size() || rules.schema.every_word)
    selection.keep_keywords(keywords);

  std::vector<KeywordPair> pairs;
  for (const std::size_t member : members) {
    for_each_pair(pairs_of(rules.rules[member]), keywords,
                  [&](std::uint32_t a, std::uint32_t b) { pairs.emplace_back(std::minmax(a, b)); });
  }
  PairFeed feed{
      std::move(selection), PairIndex(static_cast<std::uint32_t>(keywords.size()), std::move(pairs)), {}};

  for (const std::size_t member : members) {
    const Rule& rule = rules.rules[member];
    PairView& view = view_for(rule, feed.views);
    const auto first = static_cast<std::uint32_t>(view.conditions.size());
    for_each_pair(pairs_of(rule), keywords, [&](std::uint32_t a, std::uint32_t b) {
      view.conditions.push_back(
          {keyword_counter(a), keyword_counter(b), feed.index.counter_of(std::minmax(a, b))});
    });
    view.rules.push_back(
        {&rule, member, first, static_cast<std::uint32_t>(view.conditions.size()), least_to_start(rule)});
  }
  return feed;
}

}  // namespace

const PairRule& PairView::rule_of(std::uint32_t condition) const {
  return *std::partition_point(rules.begin(), rules.end(),
                               [&](const PairRule& rule) { return rule.last <= condition; });
}

bool PairView::counts_nodes() const {
  return std::any_of(rules.begin(), rules.end(),
                     [](const PairRule& entry) { return entry.rule->min_nodes != 0; });
}

std::vector<std::uint32_t> keywords_of(const RuleSet& rules, const std::vector<std::size_t>& members) {
  std::vector<std::uint32_t> keywords;
  for (const std::size_t member : members) {
    for (const Keyword& keyword : pairs_of(rules.rules[member]).keywords) keywords.push_back(keyword.id);
  }
  std::sort(keywords.begin(), keywords.end());
  keywords.erase(std::unique(keywords.begin(), keywords.end()), keywords.end());
  return keywords;
}

std::vector<std::shared_ptr<const PairFeed>> plan_feeds(const RuleSet& rules,
                                                        const std::vector<std::size_t>& chosen) {
  std::vector<std::shared_ptr<const PairFeed>> feeds;
  for (const auto& members : share_streams(rules, chosen))
    feeds.push_back(std::make_shared<PairFeed>(plan_feed(rules, members)));
  return feeds;
}

KeywordPair pair_at(const PairSet& set, std::uint64_t place) {
  if (set.kind == PairSet::Kind::listed) return set.pairs[place];
  std::uint32_t first = 0;
  for (std::uint64_t row = set.keywords.size() - 1; place >= row; --row, ++first) place -= row;
  return {first, first + 1 + static_cast<std::uint32_t>(place)};
}

}  // namespace cbmon
