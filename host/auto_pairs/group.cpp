#include "host/auto_pairs/group.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/auto_pairs/coordinator.hpp"
#include "host/auto_pairs/mail.hpp"
#include "host/auto_pairs/nodes.hpp"
#include "host/pairs/forwarder.hpp"

namespace cbmon::auto_pairs {
namespace {

bool has_all_rules(const PairFeed& feed, const Run& run) {
  std::size_t count = 0;
  for (const PairView& view : feed.views) count += view.rules.size();
  return count == run.own_rules.size();
}

/// Carries the messages between the two halves, and charges for them.
class AutoGroup final : public Group {
 public:
  AutoGroup(Run& run, std::shared_ptr<const PairFeed> feed)
      : run_(run),
        feed_(std::move(feed)),
        terms_(*feed_, run.rules.every, has_all_rules(*feed_, run),
               run.role == Role::joined ? nullptr : &run.sites) {
    if (run.has_nodes()) {
      forwarder_.emplace(*feed_, run.rules.max_age, run.role == Role::site);
      nodes_.emplace(terms_, run.work);
    } else {
      mail_.emplace(terms_);
    }
    if (run.has_coordinator()) coordinator_.emplace(run, terms_);
  }

  void observe(const Tick& tick) override {
    reports_.clear();
    const std::uint64_t updates = forwarder_->updates();
    const std::shared_ptr<const Panes> panes = forwarder_->advance(tick);
    if (panes && run_.measure_forward) panes->charge(run_.forward_traffic);
    run_.work.updates += forwarder_->updates() - updates;
    run_.clock.lap(run_.work.apply_seconds);

    nodes_->observe(tick.at, panes, reports_);
    charge(run_.traffic, reports_, terms_);
    run_.clock.lap(run_.work.check_seconds);
  }

  bool coordinate(const Tick& tick) override {
    if (run_.answering) {
      if (std::exchange(awaiting_, false)) coordinator_->read(tick, std::exchange(replies_, {}));
      return false;
    }
    if (mail_) mail_->end_reports(tick.at, reports_);
    coordinator_->read(tick, reports_, orders_);
    if (mail_) {
      // The coordinator looks at the panes until the next tick.
      forwarded_ = reports_.forwarded;
      reports_.clear();
    }
    if (orders_.empty()) return false;
    charge(run_.traffic, orders_);
    // A node that takes a window of records with it has its counts to test, so its site's next event changes.
    awaiting_ = !orders_.recalled.empty() || coordinator_->asked() != 0 ||
                (terms_.in_records && !orders_.released.empty());
    if (!awaiting_) coordinator_->read(tick, Replies{});
    return true;
  }

  void answer() override {
    if (run_.role == Role::site && !orders_.changes.empty())
      orders_.kept = nodes_->withholding_except(orders_.recalled);
    if (orders_.empty()) return;
    nodes_->obey(std::exchange(orders_, {}), replies_);
    charge(run_.traffic, replies_, terms_);
  }

  [[nodiscard]] Time next_event() const override {
    // Another site may have the next tick's records, and the coordinator must then know these nodes' bounds.
    if (run_.role == Role::site && nodes_->restless()) return run_.now + 1;
    const Time at_nodes = nodes_ ? std::min(forwarder_->next_event(), nodes_->next_event()) : never;
    return std::min(at_nodes, coordinator_ ? coordinator_->next_event() : never);
  }

  void write(Outbox& out) override {
    if (coordinator_) {
      if (!orders_.empty()) auto_pairs::write(std::exchange(orders_, {}), terms_, out);
      return;
    }
    auto_pairs::write(reports_, terms_, out);
    reports_.clear();
    auto_pairs::write(std::exchange(replies_, {}), terms_, out);
  }

  void read(MessageSection& section) override {
    if (!mail_) return auto_pairs::read(section, terms_, orders_);
    if (!run_.answering) return mail_->read(section, reports_);
    expect(awaiting_, "an answer that was not asked for");
    mail_->read(section, run_.now, coordinator_->asked(), replies_);
  }

  [[nodiscard]] bool awaits_answers() const override { return awaiting_; }

 private:
  Run& run_;
  std::shared_ptr<const PairFeed> feed_;
  Terms terms_;
  std::optional<Forwarder> forwarder_;
  std::optional<Nodes> nodes_;
  std::optional<SiteMail> mail_;  ///< in place of those two, at a coordinator that is apart
  std::optional<Coordinator> coordinator_;
  Reports reports_;
  std::shared_ptr<const Panes> forwarded_;
  Orders orders_;
  Replies replies_;
  bool awaiting_ = false;
};

}  // namespace

std::unique_ptr<Group> make_group(Run& run, const std::shared_ptr<const PairFeed>& feed) {
  if (!can_withhold(*feed)) return nullptr;
  return std::make_unique<AutoGroup>(run, feed);
}

}  // namespace cbmon::auto_pairs
