#include "host/auto_pairs/nodes.hpp"

#include <algorithm>
#include <utility>

namespace cbmon::auto_pairs {
namespace {

/// Enough for a counter or a slot of any view.
std::size_t slots_of(const PairFeed& feed) {
  std::size_t conditions = 0;
  for (const PairView& view : feed.views) conditions = std::max(conditions, view.conditions.size());
  return feed.index.counters() + 2 * conditions;
}

std::shared_ptr<const Panes> select(const std::shared_ptr<const Panes>& panes,
                                    const std::vector<std::size_t>& chosen) {
  if (chosen.empty()) return nullptr;
  if (chosen.size() == panes->size()) return panes;
  auto selected = std::make_shared<Panes>();
  for (const std::size_t pane : chosen) selected->append(*panes, pane);
  return selected;
}

}  // namespace

Nodes::Nodes(const Terms& terms, Work& work)
    : terms_(terms),
      work_(work),
      lists_(initial_watch_lists(terms.feed)),
      rows_(terms),
      scratch_(slots_of(terms.feed)) {
  if (terms.in_records) return;
  for (const PairView& view : terms.feed.views) wake_queues_.emplace_back(view.window.length);
}

void Nodes::observe(Time at, const std::shared_ptr<const Panes>& panes, Reports& reports) {
  const bool first_tick = std::exchange(first_tick_, false);
  for (WakeQueue& queue : wake_queues_)
    queue.take_due(at, [&](std::uint32_t node) { woken_.push_back(node); });

  reports.forwarded = panes;
  if (panes && (withholding_ != 0 || first_tick)) {
    forwarded_.clear();
    for (std::size_t index = 0; index < panes->size(); ++index) {
      const std::uint32_t node = panes->node[index];
      const QuietNode::Pane pane{panes.get(), index};
      const bool withheld =
          first_tick ? try_to_start(at, pane, reports) : withholds(node) && advance(at, node, pane, reports);
      if (!withheld) forwarded_.push_back(index);
    }
    reports.forwarded = select(panes, forwarded_);
  }
  if (panes) rows_.add(*panes);

  for (const std::uint32_t node : woken_) {
    if (withholds(node) && advanced_at_[node] != at) advance(at, node, {}, reports);
  }
  woken_.clear();
}

/// At the first tick the lists are the initial ones, so a node needs no order to withhold: only the credit,
/// which must also pay for its recall.
bool Nodes::try_to_start(Time at, QuietNode::Pane pane, Reports& reports) {
  const std::uint32_t node = pane.panes->node[pane.index];
  if (node >= terms_.node_limit || pane.panes->bytes[pane.index] < bare_message_bytes + catch_up_bytes)
    return false;
  start(node, -price_of(bare_message_bytes), least_cushion);
  if (quiet_[node]->advance(at, pane, true, scratch_, report_, work_) == QuietNode::Outcome::broke) {
    stop(node);
    return false;
  }
  reports.reports.push_back(report_);
  note(at, node, pane);
  return true;
}

bool Nodes::advance(Time at, std::uint32_t node, QuietNode::Pane pane, Reports& reports) {
  const QuietNode::Outcome outcome = quiet_[node]->advance(at, pane, false, scratch_, report_, work_);
  if (outcome == QuietNode::Outcome::broke) {
    reports.catch_ups.push_back(catch_up(node));
    return false;
  }
  if (outcome == QuietNode::Outcome::reported) reports.reports.push_back(report_);
  note(at, node, pane);
  return true;
}

void Nodes::note(Time at, std::uint32_t node, QuietNode::Pane pane) {
  advanced_at_[node] = at;
  if (pane.panes == nullptr) return;
  for (WakeQueue& queue : wake_queues_) queue.add(at, node);
}

void Nodes::obey(const Orders& orders, Replies& replies) {
  for (const std::uint32_t node : orders.recalled) replies.catch_ups.push_back(catch_up(node));
  if (!orders.kept.empty()) follow(orders, replies);
  if (orders.released.empty()) return;
  for (std::size_t view = 0; withholding_ == 0 && view < lists_.size(); ++view) {
    lists_[view].reset();
    expect(lists_[view].can_apply(orders.lists[view]), "a list that the rules cannot have");
    lists_[view].apply(orders.lists[view]);
  }
  for (const auto& [node, cushion] : orders.released) {
    expect(node < terms_.node_limit && !withholds(node), "a release of a node that cannot withhold");
    start(node, starting_credit(cushion), cushion);
    woken_.push_back(node);
  }
}

void Nodes::follow(const Orders& orders, Replies& replies) {
  std::vector<std::vector<std::uint32_t>> asked;
  for (std::size_t view = 0; view < lists_.size(); ++view) {
    expect(lists_[view].can_apply(orders.changes[view]), "changes that do not fit the list");
    const std::vector<FormerWatch> changed = lists_[view].before(orders.changes[view]);
    asked.push_back(lists_[view].apply(orders.changes[view]));
    for (const std::uint32_t node : orders.kept) {
      for (const auto& [condition, kind] : changed) quiet_[node]->view(view).follow(condition, kind);
    }
  }
  if (std::all_of(asked.begin(), asked.end(), [](const auto& counters) { return counters.empty(); })) return;
  for (const std::uint32_t node : orders.kept) {
    if (std::optional<Reply> reply = quiet_[node]->reply(asked)) {
      replies.replies.push_back(std::move(*reply));
    } else {
      replies.catch_ups.push_back(catch_up(node));
    }
  }
}

void Nodes::start(std::uint32_t node, Credit credit, std::uint64_t cushion) {
  if (node >= quiet_.size()) {
    quiet_.resize(node + 1);
    advanced_at_.resize(node + 1, never);
  }
  quiet_[node] = std::make_unique<QuietNode>(terms_, lists_, node, rows_.of(node), credit, cushion);
  ++withholding_;
}

void Nodes::stop(std::uint32_t node) {
  quiet_[node].reset();
  --withholding_;
}

CatchUp Nodes::catch_up(std::uint32_t node) {
  expect(withholds(node), "a recall of a node that forwards");
  CatchUp message = std::move(*quiet_[node]).catch_up();
  stop(node);
  return message;
}

std::vector<std::uint32_t> Nodes::withholding_except(std::vector<std::uint32_t> nodes) const {
  std::sort(nodes.begin(), nodes.end());
  std::vector<std::uint32_t> others;
  for (std::uint32_t node = 0; node < quiet_.size(); ++node) {
    if (withholds(node) && !std::binary_search(nodes.begin(), nodes.end(), node)) others.push_back(node);
  }
  return others;
}

Time Nodes::next_event() const {
  Time next = never;
  for (const WakeQueue& queue : wake_queues_) next = std::min(next, queue.next_due());
  return next;
}

}  // namespace cbmon::auto_pairs
