#include "host/numeric/auto_group.hpp"

#include <algorithm>

namespace cbmon::numeric {
namespace {

// The part of the slack that goes to the nodes. With the rest the coordinator absorbs their catch-ups.
constexpr double lent = 0.8;
// A spell must promise to last this many times as long as it takes to pay for itself.
constexpr double payback = 1.5;

double part_of_run(const Run& run, const Feed& feed) {
  return static_cast<double>(feed.ensemble().rules().size()) / static_cast<double>(run.rules.rules.size());
}

}  // namespace

AutoGroup::AutoGroup(Run& run, std::shared_ptr<const Feed> feed)
    : ForwardGroup(run, std::move(feed), false),
      budget_(part_of_run(run, *feed_)),
      nodes_(run, *feed_, forwarder_, budget_),
      outlooks_(values_.size()) {}

void AutoGroup::observe(const Tick& tick) {
  write_messages(tick);
  nodes_.observe(tick);
  run_.clock.lap(run_.work.apply_seconds);
  unread_ = true;
  if (phase_ == Phase::silent) {
    ++ticks_;
  } else if (!forwarder_.messages().empty()) {
    double bytes = 0;
    for (const Forwarder::Message& message : forwarder_.messages()) bytes += Budget::price(message.bytes, 1);
    tick_bytes_ = ticks_++ == 0 ? bytes : (3 * tick_bytes_ + bytes) / 4;
  }
}

bool AutoGroup::coordinate(const Tick& tick) {
  if (!std::exchange(unread_, false)) return false;
  if (phase_ != Phase::silent) {
    decide_and_review(tick);
  } else if (!spell_can_last(tick)) {
    end_spell();
  }
  return phase_ == Phase::chartering || phase_ == Phase::resuming;
}

void AutoGroup::answer() {
  if (phase_ == Phase::chartering) {
    nodes_.accept(charters_);
    phase_ = Phase::silent;
  } else if (phase_ == Phase::resuming) {
    nodes_.resume();
    unread_ = true;
  }
}

void AutoGroup::decide_and_review(const Tick& tick) {
  const bool resumed = std::exchange(phase_, Phase::forwarding) == Phase::resuming;
  const std::size_t changes = run_.changes.size();
  decide(tick, resumed);
  for (std::size_t i = 0; i < values_.size(); ++i) outlooks_[i].note(ticks_, values_[i]);
  if (resumed) {
    ++run_.work.syncs;
    if (run_.changes.size() == changes) ++run_.work.false_alarms;
    wait_after(budget_.savings() > savings_before_spell_);
  }
  if (worth_a_spell(tick.nodes) && !start_spell(tick.nodes)) wait_after(false);
}

bool AutoGroup::worth_a_spell(std::uint32_t nodes) const {
  if (ticks_ == 0 || ticks_ < next_attempt_ || !budget_.affords(charter_bytes_, nodes)) return false;
  const double ticks_to_pay =
      payback * (Budget::price(charter_bytes_, nodes) + Budget::price(0, nodes)) / tick_bytes_;
  for (std::uint32_t i = 0; i < outlooks_.size(); ++i) {
    if (!outlooks_[i].calm(alerts_->goal(i).bound, ticks_to_pay, nodes)) return false;
  }
  return true;
}

bool AutoGroup::start_spell(std::uint32_t nodes) {
  charters_.clear();
  std::uint64_t bytes = 0;
  for (std::size_t view = 0; view < feed_->views().size(); ++view) {
    const auto [window, first, last] = feed_->views()[view];
    std::vector<Goal> goals;
    for (std::uint32_t condition = first; condition < last; ++condition)
      goals.push_back(alerts_->goal(condition));
    charters_.push_back(Charter::draw_up(feed_->ensemble(), first, goals, relay_.pool(view), lent, nodes));
    if (!charters_.back()) return false;
    bytes += charters_.back()->bytes();
  }
  charter_bytes_ = bytes;
  if (!budget_.affords(bytes, nodes)) return false;

  savings_before_spell_ = budget_.savings();
  run_.traffic.add_section_for_all(bytes);
  budget_.ordered(bytes, nodes);
  news_.assign(charters_.size(), {});
  phase_ = Phase::chartering;
  return true;
}

bool AutoGroup::spell_can_last(const Tick& tick) {
  // A timer ends in an alert, which needs the true value.
  if (alerts_->tracker().next_deadline() <= tick.at || 2 * nodes_.holder_count() <= tick.nodes) return false;
  for (std::size_t view = 0; view < charters_.size(); ++view) {
    const std::optional<Tally> news = nodes_.take_news(view);
    if (news && !(charters_[view]->phi_of_rest(news_[view] += *news, nodes_.holder_count()) < 0))
      return false;
  }
  return true;
}

void AutoGroup::end_spell() {
  for (const std::uint32_t node : nodes_.holders()) run_.traffic.add_section(node, 0);
  budget_.ordered(0, nodes_.holder_count());
  phase_ = Phase::resuming;
}

// Attempts cost time as well as bytes, so those that keep failing become rare.
void AutoGroup::wait_after(bool success) {
  constexpr std::uint64_t most_patience = 1024;
  next_attempt_ = ticks_ + (success ? 0 : patience_);
  patience_ = success ? std::max<std::uint64_t>(patience_ / 2, 1) : std::min(2 * patience_, most_patience);
}

}  // namespace cbmon::numeric
