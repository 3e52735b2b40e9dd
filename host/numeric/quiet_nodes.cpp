#include "host/numeric/quiet_nodes.hpp"

#include <algorithm>

#include "host/numeric/encoding.hpp"

namespace cbmon::numeric {

QuietNodes::QuietNodes(Run& run, const Feed& feed, Forwarder& forwarder, Budget& budget)
    : run_(run),
      feed_(feed),
      forwarder_(forwarder),
      budget_(budget),
      rules_{&feed.inputs(), feed.longest_window(), run.rules.every.length, run.rules.max_age.has_value(),
             budget.spared_overhead()},
      tallier_(feed.ensemble()) {
  for (const Feed::View& view : feed.views()) {
    views_.emplace_back();
    if (!view.window.in_records()) views_.back().in_time.emplace(view.window, std::nullopt);
  }
}

void QuietNodes::observe(const Tick& tick) {
  now_ = tick.at;
  budget_.add_nodes(tick.nodes - static_cast<std::uint32_t>(holds_.size()));
  holds_.resize(tick.nodes);
  send_or_withhold();
  for (View& view : views_) {
    if (view.in_time) view.in_time->advance(tick, forwarder_.selected());
    if (!chartered_) continue;
    if (view.in_time) {
      movement_.set(tick.nodes, view.in_time->added(), view.in_time->expired());
      tallier_.load(movement_);
    }
    Tallier& tallier = view.in_time ? tallier_ : forwarder_.tallier();
    view.drifts->grow(tick.nodes);
    run_.work.updates += view.drifts->apply(tallier);
    run_.clock.lap(run_.work.apply_seconds);
    test(view, tallier.movement().nodes());
    run_.clock.lap(run_.work.check_seconds);
  }
  report(false);
}

void QuietNodes::accept(const Charters& charters) {
  const auto nodes = static_cast<std::uint32_t>(holds_.size());
  chartered_ = true;
  holds_.assign(nodes, 1);
  holder_count_ = nodes;
  backlogs_.resize(nodes);
  for (std::uint32_t node = 0; node < nodes; ++node) backlogs_[node].restart(forwarder_.last_readings(node));
  for (std::size_t i = 0; i < views_.size(); ++i) {
    if (!views_[i].drifts) views_[i].drifts.emplace(feed_.ensemble(), run_.use_backend());
    views_[i].drifts->grow(nodes);
    views_[i].drifts->install(*charters[i]);
  }
}

void QuietNodes::resume() {
  speakers_ = holders();
  report(true);
  chartered_ = false;
  for (View& view : views_) view.news.reset();
}

std::vector<std::uint32_t> QuietNodes::holders() const {
  std::vector<std::uint32_t> nodes;
  for (std::uint32_t node = 0; node < holds_.size(); ++node) {
    if (holds_[node] != 0) nodes.push_back(node);
  }
  return nodes;
}

Time QuietNodes::next_event() const {
  Time next = never;
  for (const View& view : views_) next = std::min(next, view.in_time ? view.in_time->next_event() : never);
  return next;
}

void QuietNodes::send_or_withhold() {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  for (std::size_t slot = 0; slot < forwarder_.messages().size(); ++slot) {
    const std::uint32_t node = forwarder_.movement().nodes()[slot];
    if (holds_[node] != 0) {
      backlogs_[node].withhold(rules_, now_, forwarder_, slot);
      if (backlogs_[node].outgrows(rules_, Budget::leeway)) speakers_.push_back(node);
    } else {
      run_.traffic.add_section(node, forwarder_.messages()[slot].bytes);
      ++messages;
      bytes += forwarder_.messages()[slot].bytes;
    }
  }
  budget_.forwarded(messages, bytes);
}

void QuietNodes::test(View& view, std::span<const std::uint32_t> nodes) {
  tested_.clear();
  for (const std::uint32_t node : nodes) (holds_[node] != 0 ? tested_ : speakers_).push_back(node);
  run_.work.checks += view.drifts->check(tested_, phi_);
  for (std::size_t i = 0; i < tested_.size(); ++i) {
    if (phi_[i] < 0) continue;
    speakers_.push_back(tested_[i]);
    ++run_.work.violations;
  }
}

void QuietNodes::report(bool resuming) {
  if (speakers_.empty()) return;
  sort_distinct(speakers_);
  for (View& view : views_) {
    view.drifts->read(speakers_, true, read_);
    if (!view.news) view.news.emplace();
    for (const Tally& drift : read_) *view.news += drift;
  }
  for (std::size_t i = 0; i < speakers_.size(); ++i) {
    // Only a window in records may need the drift, and that is its feed's one view.
    if (holds_[speakers_[i]] != 0) catch_up(speakers_[i], size_of(feed_.ensemble(), read_[i]), resuming);
  }
  speakers_.clear();
}

void QuietNodes::catch_up(std::uint32_t node, std::uint64_t drift_bytes, bool resuming) {
  Backlog& backlog = backlogs_[node];
  const std::span<const Decimal> last_readings = forwarder_.last_readings(node);
  // A node with nothing to catch up on still answers a call, or the coordinator would wait for ever.
  const auto [bytes, worth] = backlog.catch_up(rules_, now_, last_readings, drift_bytes);
  run_.traffic.add_section(node, bytes);
  const double gain = budget_.caught_up(bytes, worth, !resuming && backlog.ends_at(now_));
  backlog.restart(last_readings);
  if (resuming || gain < 0) {
    holds_[node] = 0;
    --holder_count_;
  }
}

}  // namespace cbmon::numeric
