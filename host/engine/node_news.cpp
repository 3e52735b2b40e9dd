#include "host/engine/node_news.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/engine/channels.hpp"

namespace cbmon {
namespace {

enum class News : std::uint8_t { count, name };

const Rule* rule_that_needs_names(const RuleSet& rules) {
  const auto found = std::find_if(rules.rules.begin(), rules.rules.end(), [](const Rule& rule) {
    return rule.window.in_records() || rule.min_nodes > 1;
  });
  return found == rules.rules.end() ? nullptr : &*found;
}

}  // namespace

NodeNewsWriter::NodeNewsWriter(const RuleSet& rules, SiteMap& sites, Spelling node_name)
    : sites_(sites), node_name_(rule_that_needs_names(rules) != nullptr ? std::move(node_name) : nullptr) {}

void NodeNewsWriter::write(const Tick& tick, Outbox& out) {
  out.select(Channels::news);
  if (tick.nodes > sites_.nodes()) {
    sites_.grow(0, tick.nodes);
    out.for_site(News::count).put(tick.nodes);
  }
  if (!node_name_) return;
  named_.resize(tick.nodes);
  for (const std::uint32_t node : tick.records->node) {
    if (named_[node]) continue;
    named_[node] = true;
    out.for_site(News::name).put_text(node_name_(node));
  }
}

NodeNewsReader::NodeNewsReader(const RuleSet& rules, SiteMap& sites, std::vector<std::string> site_names)
    : needs_names_(rule_that_needs_names(rules)), sites_(sites), site_names_(std::move(site_names)) {}

void NodeNewsReader::read(MessageSection& section) {
  if (section.kind<News>() == News::name) return claim(section.in().get_text(), section.site());
  expect(section.kind<News>() == News::count, "unknown news of nodes");
  sites_.grow(section.site(), section.in().get_below(max_nodes + 1));
  if (sites_.nodes() > max_nodes)
    throw UsageError(fmt::format("the sites have more than {} nodes between them", max_nodes));
}

void NodeNewsReader::claim(std::string_view name, std::uint32_t site) {
  expect(needs_names_ != nullptr && site_of_.size() < sites_.nodes(), "a name for no node");
  const std::uint32_t first = site_of_.emplace(name, site).first->second;
  if (first == site) return;
  throw UsageError(fmt::format(
      "node {:?} has records at both site {} and site {}, but rule {} {}; send each node's records to one "
      "site, or give the two different names",
      name, site_names_[first], site_names_[site], needs_names_->name,
      needs_names_->window.in_records() ? "keeps a window for each node" : "counts nodes"));
}

}  // namespace cbmon
