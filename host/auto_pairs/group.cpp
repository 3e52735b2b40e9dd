#include "host/auto_pairs/group.hpp"

#include <algorithm>
#include <utility>

#include "host/auto_pairs/coordinator.hpp"
#include "host/auto_pairs/sites.hpp"
#include "host/pairs/forwarder.hpp"

namespace cbmon::auto_pairs {
namespace {

bool has_all_rules(const PairFeed& feed, const RuleSet& rules) {
  std::size_t count = 0;
  for (const PairView& view : feed.views) count += view.rules.size();
  return count == rules.rules.size();
}

/// Carries the messages between the two halves, and charges for them.
class AutoGroup final : public Group {
 public:
  AutoGroup(Run& run, std::shared_ptr<const PairFeed> feed)
      : run_(run),
        feed_(std::move(feed)),
        terms_(*feed_, run.rules.every, has_all_rules(*feed_, run.rules)),
        forwarder_(*feed_, run.rules.max_age),
        sites_(terms_, run.work),
        coordinator_(run, terms_) {}

  void observe(const Tick& tick) override {
    reports_.forwarded = nullptr;
    reports_.reports.clear();
    reports_.catch_ups.clear();
    const std::uint64_t updates = forwarder_.updates();
    const std::shared_ptr<const Panes> panes = forwarder_.advance(tick);
    if (panes && run_.measure_forward) panes->charge(run_.forward_traffic);
    run_.work.updates += forwarder_.updates() - updates;
    run_.clock.lap(run_.work.apply_seconds);

    sites_.observe(tick.at, panes, reports_);
    charge(run_.traffic, reports_, terms_);
    run_.clock.lap(run_.work.check_seconds);
    unread_ = Round::reports;
  }

  bool coordinate(const Tick& tick) override {
    const Round round = std::exchange(unread_, Round::none);
    if (round == Round::replies) coordinator_.read(tick, replies_);
    if (round != Round::reports) return false;
    coordinator_.read(tick, reports_, orders_);
    if (orders_.empty()) return false;
    charge(run_.traffic, orders_);
    unread_ = Round::orders;
    return true;
  }

  void answer() override {
    if (unread_ != Round::orders) return;
    replies_ = {};
    sites_.obey(std::exchange(orders_, {}), replies_);
    charge(run_.traffic, replies_, terms_);
    unread_ = Round::replies;
  }

  [[nodiscard]] Time next_event() const override {
    return std::min({forwarder_.next_event(), sites_.next_event(), coordinator_.next_event()});
  }

 private:
  enum class Round : std::uint8_t { none, reports, orders, replies };

  Run& run_;
  std::shared_ptr<const PairFeed> feed_;
  Terms terms_;
  Forwarder forwarder_;
  Sites sites_;
  Coordinator coordinator_;
  Reports reports_;
  Orders orders_;
  Replies replies_;
  Round unread_ = Round::none;
};

}  // namespace

std::unique_ptr<Group> make_group(Run& run, const std::shared_ptr<const PairFeed>& feed) {
  if (!can_withhold(*feed)) return nullptr;
  return std::make_unique<AutoGroup>(run, feed);
}

}  // namespace cbmon::auto_pairs
