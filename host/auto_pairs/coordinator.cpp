#include "host/auto_pairs/coordinator.hpp"

#include <algorithm>

namespace cbmon::auto_pairs {

Coordinator::Coordinator(Run& run, const Terms& terms)
    : run_(run), terms_(terms), roster_(terms), rows_(terms) {
  for (std::size_t view = 0; view < terms.feed.views.size(); ++view) views_.emplace_back(run, terms, view);
}

void Coordinator::read(const Tick& tick, const Reports& reports, Orders& orders) {
  roster_.set_nodes(tick.nodes);
  backoff_.set_nodes(tick.nodes);
  asked_ = 0;
  take(tick.at, reports);
  const std::size_t earlier_alerts = run_.changes.size();
  bool doubting = false;
  bool alarmed = false;
  std::size_t listed = 0;
  for (CoordinatorView& view : views_) {
    view.decide(tick, reports.forwarded);
    doubting = doubting || !view.doubts().empty();
    alarmed = alarmed || view.alarmed();
    listed += view.list().listed().size();
  }
  roster_.note_tick(alarmed, doubting || run_.changes.size() != earlier_alerts);

  const bool reviewing = roster_.begin_review(listed);
  if (reviewing) backoff_.note_review(roster_.withholding().size());
  if (!roster_.withholding().empty() && (doubting || reviewing)) instruct(doubting, reviewing, orders);
  if (reviewing && !backoff_.paused() && orders.recalled.empty()) release(orders);
  awaited_ = asked_ != 0 ? orders.kept : std::vector<std::uint32_t>();
  awaited_.insert(awaited_.end(), orders.recalled.begin(), orders.recalled.end());
}

void Coordinator::read(const Tick& tick, const Replies& replies) {
  std::vector<std::uint32_t> answered;
  for (const Reply& reply : replies.replies) answered.push_back(reply.node);
  for (const CatchUp& catch_up : replies.catch_ups) answered.push_back(catch_up.node);
  std::sort(answered.begin(), answered.end());
  expect(answered == awaited_, "the answers are not those of the nodes that were asked");

  for (const auto& [node, counts] : replies.replies) {
    std::span<const std::uint32_t> rest = counts;
    for (CoordinatorView& view : views_) rest = view.learn(node, rest);
  }
  for (const CatchUp& catch_up : replies.catch_ups) take(tick.at, catch_up);
  for (CoordinatorView& view : views_) view.decide_polled(tick);
}

void Coordinator::take(Time at, const Reports& reports) {
  for (CoordinatorView& view : views_) view.expire(at);
  for (const Report& report : reports.reports) {
    if (!roster_.withholds(report.node)) open(report.node);
    pool_ += price_of(report.remitted);
    for (std::size_t view = 0; view < views_.size(); ++view)
      views_[view].read(at, report.node, report.changes[view]);
  }
  for (const CatchUp& catch_up : reports.catch_ups) {
    take(at, catch_up);
    backoff_.note_broke(catch_up.node);
  }
  roster_.note_reports(reports);
  if (!reports.forwarded) return;
  rows_.add(*reports.forwarded);

  const Panes& panes = *reports.forwarded;
  for (std::size_t pane = 0; pane < panes.size(); ++pane) {
    const std::uint64_t bytes = terms_.forward_bytes(panes.node[pane], panes.bytes[pane]);
    pool_ += allowance_for(bytes) - price_of(bytes);
  }
}

void Coordinator::take(Time at, const CatchUp& catch_up) {
  expect(roster_.withholds(catch_up.node), "a catch-up from a node that forwards");
  pool_ += price_of(catch_up.remitted);
  roster_.remove(catch_up.node);
  backoff_.note_catch_up();
  // The node's panes are what it sent of them and what it held, both in the longest window.
  std::deque<HeldPane> panes;
  for (std::size_t view = 0; view < views_.size(); ++view) {
    std::deque<HeldPane> sent = views_[view].close(catch_up.node);
    if (view == terms_.longest_view) panes = std::move(sent);
  }
  // A node past the limit has no row. It can have begun only at the first tick, and so holds all its panes.
  if (terms_.in_records && catch_up.node < terms_.node_limit) {
    for (const HeldPane& pane : catch_up.panes) rows_.add(catch_up.node, pane.counts);
    panes.push_back({at, rows_.of(catch_up.node)});
  } else {
    panes.insert(panes.end(), catch_up.panes.begin(), catch_up.panes.end());
  }
  for (CoordinatorView& view : views_) {
    for (const HeldPane& pane : panes) view.add_late(at, pane);
  }
}

void Coordinator::open(std::uint32_t node) {
  roster_.add(node);
  const std::vector<Count> counts = rows_.of(node);
  for (CoordinatorView& view : views_) view.open(node, counts);
}

void Coordinator::instruct(bool doubting, bool reviewing, Orders& orders) {
  orders.changes.assign(views_.size(), {});
  for (std::size_t view = 0; doubting && view < views_.size(); ++view) {
    orders.changes[view] = views_[view].planner().poll(views_[view].doubts());
  }
  if (backoff_.paused() || relax(orders.changes) || doubting) {
    pay_for_changes(orders);
  } else if (reviewing && roster_.needs_forwarder()) {
    orders.recalled.push_back(roster_.withholding().back());
  }
}

/// Adds cheaper watches if the pool has room for them, and returns whether they are worth an order.
bool Coordinator::relax(std::vector<WatchChanges>& changes) {
  std::vector<WatchChanges> relaxed = changes;
  for (std::size_t view = 0; view < views_.size(); ++view)
    waste_ += views_[view].planner().relax(relaxed[view]);
  const Credit price = price_of(size_of(relaxed)) * std::ssize(roster_.withholding());
  if (pool_ < price + roster_.reserve() || size_of(relaxed) == size_of(changes)) return false;
  changes = std::move(relaxed);
  return waste_ > header_bytes;
}

/// Sends the changes to as many nodes as the pool can pay for, and recalls the others.
void Coordinator::pay_for_changes(Orders& orders) {
  for (std::size_t view = 0; view < views_.size(); ++view)
    asked_ += views_[view].change_list(orders.changes[view]);
  const Credit price = price_of(bare_message_bytes + size_of(orders.changes)) + reply_grant(asked_);
  const std::vector<std::uint32_t>& nodes = roster_.withholding();
  const std::int64_t kept = backoff_.paused() ? 0 : std::min(std::ssize(nodes), pool_ / price);
  orders.kept.assign(nodes.begin(), nodes.begin() + kept);
  orders.recalled.assign(nodes.begin() + kept, nodes.end());
  pool_ -= kept * price;
  roster_.note_round(bytes_for(price));
  waste_ = 0;
}

void Coordinator::release(Orders& orders) {
  if (!can_release(least_cushion)) return;
  for (const std::uint32_t node : roster_.candidates()) {
    const std::uint64_t cushion = backoff_.cushion(node);
    if (orders.lists.empty() && can_release(cushion)) describe_lists(orders);
    if (!can_release(cushion)) continue;
    pool_ -= release_price(cushion);
    open(node);
    orders.released.push_back({node, cushion});
  }
  if (orders.released.empty()) orders.lists.clear();
}

void Coordinator::describe_lists(Orders& orders) {
  for (CoordinatorView& view : views_) {
    if (roster_.withholding().empty()) view.start_list();
    orders.lists.push_back(view.list().describe());
  }
  list_bytes_ = size_of(orders.lists);
}

/// The order itself, the node's starting credit, and its recall.
Credit Coordinator::release_price(std::uint64_t cushion) const {
  return price_of(bare_message_bytes + varint_size(cushion) + list_bytes_) + starting_credit(cushion) +
         price_of(bare_message_bytes);
}

bool Coordinator::can_release(std::uint64_t cushion) const {
  return pool_ >= release_price(cushion) + roster_.reserve();
}

Time Coordinator::next_event() const {
  Time next = never;
  for (const CoordinatorView& view : views_) next = std::min(next, view.next_event());
  return next;
}

}  // namespace cbmon::auto_pairs
