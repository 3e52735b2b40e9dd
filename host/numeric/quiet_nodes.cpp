#include "host/numeric/quiet_nodes.hpp"

#include <algorithm>

#include "host/numeric/budget.hpp"

namespace cbmon::numeric {

QuietNodes::QuietNodes(Run& run, const Feed& feed, Forwarder& forwarder, Tidings& tidings)
    : run_(run),
      feed_(feed),
      forwarder_(forwarder),
      tidings_(tidings),
      tariff_(run, feed),
      terms_(feed, run.rules.every.length),
      tallier_(feed.ensemble()) {
  for (const Feed::View& view : feed.views()) {
    views_.emplace_back();
    if (!view.window.in_records()) views_.back().in_time.emplace(view.window, std::nullopt);
  }
}

void QuietNodes::observe(const Tick& tick) {
  now_ = tick.at;
  nodes_ = tick.nodes;
  send_or_withhold();
  for (View& view : views_) {
    if (view.in_time) view.in_time->advance(tick, forwarder_.selected());
    if (all_forward()) continue;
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
  holders_.enrol(nodes_);
  backlogs_.resize(nodes_);
  for (std::uint32_t node = 0; node < nodes_; ++node) backlogs_[node].restart(forwarder_.last_readings(node));
  for (std::size_t i = 0; i < views_.size(); ++i) {
    if (!views_[i].drifts) views_[i].drifts.emplace(feed_.ensemble(), run_.use_backend());
    views_[i].drifts->grow(nodes_);
    views_[i].drifts->install(*charters[i]);
  }
}

void QuietNodes::resume() {
  speakers_ = holders_.list();
  report(true);
}

void QuietNodes::write(Outbox& out) {
  for (const std::size_t slot : forwarded_) forwarder_.send(out, slot);
  for (const Letter& letter : letters_) out.for_node(letter.format, letter.node).put_raw(letter.text.bytes);
  forwarded_.clear();
  letters_.clear();
}

Time QuietNodes::next_event() const {
  Time next = never;
  for (const View& view : views_) next = std::min(next, view.in_time ? view.in_time->next_event() : never);
  return next;
}

void QuietNodes::send_or_withhold() {
  for (std::size_t slot = 0; slot < forwarder_.messages().size(); ++slot) {
    const std::uint32_t node = forwarder_.movement().nodes()[slot];
    const std::uint64_t bytes = forwarder_.messages()[slot].bytes;
    if (holders_.has(node)) {
      backlogs_[node].withhold(terms_, now_, forwarder_, slot);
      if (backlogs_[node].outgrows(tariff_.overhead(node), Budget::leeway)) speakers_.push_back(node);
    } else if (run_.role == Role::site) {
      forwarded_.push_back(slot);
    } else {
      run_.traffic.add_section(node, bytes);
      tidings_.add_forwarded(bytes, false);
    }
  }
}

// The drift of a node that forwards is known to the coordinator, which can tell its expiries without a
// message.
void QuietNodes::test(View& view, std::span<const std::uint32_t> nodes) {
  tested_.clear();
  for (const std::uint32_t node : nodes) (holders_.has(node) ? tested_ : speakers_).push_back(node);
  run_.work.checks += view.drifts->check(tested_, phi_);
  for (std::size_t i = 0; i < tested_.size(); ++i) {
    if (phi_[i] < 0) continue;
    speakers_.push_back(tested_[i]);
    ++run_.work.violations;
  }
}

void QuietNodes::report(bool called) {
  if (speakers_.empty()) return;
  sort_distinct(speakers_);
  for (std::size_t view = 0; view < views_.size(); ++view) {
    views_[view].drifts->read(speakers_, true, read_);
    if (called || run_.role == Role::site) continue;
    for (const Tally& drift : read_) tidings_.add_news(view, drift, 1);
  }
  for (std::size_t i = 0; i < speakers_.size(); ++i) {
    // Only a window in records may need the drift, and that is its feed's one view.
    if (holders_.has(speakers_[i])) catch_up(speakers_[i], read_[i], called);
  }
  speakers_.clear();
}

// A node with nothing to catch up on still answers a call, or the coordinator would wait for ever.
void QuietNodes::catch_up(std::uint32_t node, const Tally& drift, bool called) {
  Backlog& backlog = backlogs_[node];
  const Backlog::Present present{
      node, now_, forwarder_.last_readings(node), forwarder_.held(node), &drift, tariff_.overhead(node)};
  const auto [format, facts] = backlog.catch_up(terms_, present);
  if (run_.role == Role::site) {
    letters_.push_back({node, format, {}});
    backlog.put(letters_.back().text, format, terms_, present);
  } else {
    run_.traffic.add_section(node, facts.bytes);
    tidings_.catch_ups.push_back(facts);
  }
  backlog.restart(present.last_readings);
  if (tariff_.is_last(facts, called)) holders_.release(node);
}

}  // namespace cbmon::numeric
